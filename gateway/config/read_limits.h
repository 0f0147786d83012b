/* Readers of the sections that config/limits.h describes. */
#ifndef DG_CONFIG_READ_LIMITS_H
#define DG_CONFIG_READ_LIMITS_H

#include "config/limits.h"
#include "config/reader.h"

bool dg_check_currency(dg_config_reader *self, const char *code, dg_place place);

/* These leave NULL where the key is absent. */
bool dg_read_capacity(dg_config_reader *self, const dg_yaml *provider,
                      const dg_capacity **capacity);
bool dg_read_upkeep(dg_config_reader *self, const dg_yaml *provider, const dg_upkeep **upkeep);

bool dg_read_quotas(dg_config_reader *self, const dg_yaml *root, dg_quotas *quotas);
bool dg_read_reservations(dg_config_reader *self, const dg_yaml *root,
                          dg_reservation_config *reservations);

#endif
