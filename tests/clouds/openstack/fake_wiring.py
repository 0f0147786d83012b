"""A network back end for Neutron that moves no packet."""

from neutron_lib.plugins.ml2 import api


class BindAll(api.MechanismDriver):
    """Reports every port as wired up, as an agent would."""

    def initialize(self):
        pass

    def bind_port(self, context):
        segment = context.segments_to_bind[0][api.ID]
        context.set_binding(segment, "other", {"port_filter": True}, status="ACTIVE")
