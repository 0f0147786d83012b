"""The services' configuration files: SQLite, messaging in memory, and fake back ends."""

import base64
import json
import os

from clouds.openstack import pipelines
from clouds.openstack.layout import HOST, SERVICES, password_of

QUIET = "oslo_messaging=ERROR,oslo_config=ERROR,stevedore=WARN,sqlalchemy=WARN,keystoneauth=WARN"
CINDER_FILTERS = {
    "volume": ["name", "status", "metadata", "bootable", "availability_zone", "size"],
    "snapshot": ["name", "status", "volume_id", "metadata"],
    "attachment": ["volume_id", "status", "instance_id", "attach_status"],
    "message": ["resource_uuid", "resource_type", "request_id"],
}


def ini(sections):
    return "".join(
        f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
        for name, keys in sections.items()
    )


class Settings:
    """Each method named after a service gives the sections that are its own."""

    def __init__(self, layout):
        self._layout = layout
        self._login = {
            "auth_type": "password",
            "auth_url": layout.endpoint("keystone"),
            "username": "service",
            "password": password_of("service"),
            "project_name": "service",
            "user_domain_id": "default",
            "project_domain_id": "default",
        }

    def write(self):
        for service in SERVICES:
            sections = self._common(service)
            for name, keys in getattr(self, service)().items():
                sections[name] = sections.get(name, {}) | keys
            self._layout.write(self._layout.settings(service), ini(sections))

    def _common(self, service):
        state = self._layout.folder / service
        state.mkdir()
        return {
            "DEFAULT": {
                "host": "fakehost",
                "my_ip": HOST,
                "state_path": state,
                "transport_url": "fake:/",
                "use_stderr": True,
                "log_options": False,
                "default_log_levels": QUIET,
            },
            "database": self._database(service),
            "keystone_authtoken": {
                **self._login,
                "www_authenticate_uri": self._login["auth_url"],
                "interface": "public",
                "service_token_roles_required": True,
            },
            "oslo_concurrency": {"lock_path": state},
            "oslo_messaging_notifications": {"driver": "noop"},
        }

    def _database(self, name):
        return {"connection": self._layout.database(name), "sqlite_synchronous": False}

    def _pipelines(self, service):
        return self._layout.write(f"{service}/paste.ini", ini(getattr(pipelines, service)()))

    def _keys(self, name):
        for number in range(2):
            key = base64.urlsafe_b64encode(os.urandom(32)).decode()
            path = self._layout.write(f"keystone/{name}/{number}", key)
        return {"key_repository": path.parent}

    def keystone(self):
        return {
            "identity": {"password_hash_rounds": 4},  # the cheapest bcrypt
            "cache": {"enabled": True, "backend": "oslo_cache.dict"},
            "fernet_tokens": self._keys("tokens"),
            "fernet_receipts": self._keys("receipts"),
            "credential": self._keys("credentials"),
        }

    def placement(self):
        return {
            "api": {"auth_strategy": "keystone"},
            "placement_database": self._database("placement") | {"sync_on_startup": True},
        }

    def glance(self):
        return {
            "DEFAULT": {"enabled_import_methods": "[]"},  # never fetch images from URLs
            "paste_deploy": {"config_file": self._pipelines("glance")},
            "glance_store": {
                "stores": "file",
                "default_store": "file",
                "filesystem_store_datadir": self._layout.folder / "glance/images",
            },
        }

    def nova(self):
        return {
            "DEFAULT": {
                "compute_driver": "fake.FakeDriver",
                "enabled_apis": "osapi_compute",
                "allow_resize_to_same_host": True,
                # The fake guest's power state does not follow suspend and pause.
                "sync_power_state_interval": -1,
            },
            "wsgi": {"api_paste_config": self._pipelines("nova")},
            "api_database": self._database("nova_api"),
            "vnc": {"enabled": False},
            "placement": self._login,
            "neutron": self._login,
            "cinder": self._login,
            # Cinder lets only a caller with a service token remove an attachment.
            "service_user": self._login | {"send_service_user_token": True},
        }

    def cinder(self):
        filters = self._layout.write("cinder/filters.json", json.dumps(CINDER_FILTERS))
        return {
            "DEFAULT": {
                "api_paste_config": self._pipelines("cinder"),
                "enabled_backends": "fake",
                "resource_query_filters_file": filters,
                "glance_api_servers": self._layout.url("glance"),
                "image_conversion_dir": self._layout.folder / "cinder",
                # Two services in one process share a heartbeat row, so one would soon look dead.
                "service_down_time": 10**8,
            },
            "fake": {"volume_driver": "clouds.openstack.fake_volumes.VolumeDriver"},
            "nova": self._login | {"interface": "public"},
        }

    def neutron(self):
        # Neutron finds mechanism drivers through entry points only.
        entry = {"neutron.ml2.mechanism_drivers": {"fake": "clouds.openstack.fake_wiring:BindAll"}}
        self._layout.write("fake_wiring-0.dist-info/METADATA", "Name: fake_wiring\nVersion: 0\n")
        self._layout.write("fake_wiring-0.dist-info/entry_points.txt", ini(entry))
        return {
            "DEFAULT": {
                "api_paste_config": self._pipelines("neutron"),
                "core_plugin": "ml2",
                "service_plugins": "router",
                "dhcp_agent_notification": False,
                "router_auto_schedule": False,
                "network_auto_schedule": False,
            },
            "ml2": {
                "type_drivers": "flat,vxlan",
                "tenant_network_types": "vxlan",
                "mechanism_drivers": "fake",
                "extension_drivers": "port_security",
            },
            "ml2_type_vxlan": {"vni_ranges": "1:4000"},
            "agent": {"root_helper": "/bin/false"},
            "nova": self._login,
            "placement": self._login,
        }
