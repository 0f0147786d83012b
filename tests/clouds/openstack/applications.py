"""Each function named after a service creates its schema, and returns its WSGI application.

The imports are local because no two services can share a process.
"""

import importlib
import multiprocessing
import os
import sys
import time

from clouds.openstack.layout import REGION, password_of


def manage(main, *arguments):
    """Runs a management command in a fork, which saves importing everything again."""

    def command():
        sys.argv = ["manage", *arguments]
        sys.exit(main())

    child = multiprocessing.get_context("fork").Process(target=command)
    child.start()
    if os.waitpid(child.pid, 0)[1]:
        sys.exit("failed: " + " ".join(arguments))


def configure(options, service, layout):
    from oslo_log import log

    files = [layout.settings(service)]
    options([], project=service, default_config_files=files, default_config_dirs=[])
    log.setup(options, service)


def keystone(layout):
    from keystone.cmd import cli
    from keystone.server.flask import core

    def main():
        cli.main(argv=sys.argv, developer_config_file=layout.settings("keystone"))

    manage(main, "db_sync")
    manage(
        main,
        "bootstrap",
        f"--bootstrap-password={password_of('admin')}",
        f"--bootstrap-region-id={REGION}",
        f"--bootstrap-public-url={layout.endpoint('keystone')}",
        f"--bootstrap-internal-url={layout.endpoint('keystone')}",
    )
    return core.initialize_application("public", config_files=[layout.settings("keystone")])


def placement(layout):
    from placement import wsgi

    os.environ["OS_PLACEMENT_CONFIG_DIR"] = str(layout.folder)
    return wsgi.init_application()


def glance(layout):
    import glance.async_
    import glance_store
    from glance.common import config
    from glance.db.sqlalchemy import api, models
    from oslo_log import log

    log.register_options(config.CONF)
    configure(config.CONF, "glance", layout)
    models.register_models(api.get_engine())
    glance.async_.set_threadpool_model("eventlet")
    glance_store.register_opts(config.CONF)
    glance_store.create_stores(config.CONF)
    return config.load_paste_app("glance-api")


def load_relationships_cheaply():
    """Neutron's `subquery` loading rebuilds its SQL for every query, which takes half of its time.

    A join loads the same rows.
    """
    from sqlalchemy.orm import RelationshipProperty

    original = RelationshipProperty.__init__

    def initialise(self, *arguments, lazy="select", **options):
        original(self, *arguments, lazy="joined" if lazy == "subquery" else lazy, **options)

    RelationshipProperty.__init__ = initialise


def neutron(layout):
    load_relationships_cheaply()

    from neutron.common import config

    config.register_common_config_options()
    config.init([], default_config_files=[layout.settings("neutron")], default_config_dirs=[])
    config.setup_logging()
    config.set_config_defaults()

    # Only the models that are loaded by the time of the plugins' code show their descriptions.
    importlib.import_module("neutron.db.models.securitygroup")

    from neutron.db.migration.models import head
    from neutron_lib.db import api

    # Neutron's migrations do not run on SQLite, so the tables come from its models.
    head.get_metadata().create_all(api.get_context_manager().writer.get_engine())
    return config.load_paste_app("neutron")


def cinder(layout):
    from cinder import objects

    objects.register_all()

    from cinder import rpc, service
    from cinder.common import config
    from cinder.db import migration
    from cinder.volume import driver  # noqa: F401 (it registers options)
    from oslo_service import wsgi

    configure(config.CONF, "cinder", layout)
    migration.db_sync()
    rpc.init(config.CONF)
    service.Service.create(
        binary="cinder-volume", host="fakehost@fake", service_name="fake", coordination=True
    ).start()
    service.Service.create(binary="cinder-scheduler").start()
    return wsgi.Loader(config.CONF).load_app("osapi_volume")


def nova(layout):
    import nova.monkey_patch  # noqa: F401
    from nova import config, context, objects, service

    objects.register_all()

    from nova.api import wsgi
    from nova.cmd import manage as cli
    from oslo_log import log

    from clouds.openstack import fake_hypervisor

    settings = ["--config-file", layout.settings("nova")]
    cell0 = ["--database_connection", layout.database("nova_cell0")]
    manage(cli.main, *settings, "api_db", "sync")
    manage(cli.main, *settings, "cell_v2", "map_cell0", *cell0)
    manage(cli.main, *settings, "cell_v2", "create_cell", "--name", "cell1")
    manage(cli.main, *settings, "db", "sync")
    config.parse_args(["nova", *settings])
    log.setup(config.CONF, "nova")
    fake_hypervisor.adjust()
    application = wsgi.Loader().load_app("osapi_compute")
    while not layout.catalog_ready.exists():  # the scheduler and compute call Placement at start
        time.sleep(0.1)
    for topic in ("conductor", "scheduler", "compute"):
        service.Service.create(binary=f"nova-{topic}", topic=topic).start()
    objects.host_mapping.discover_hosts(context.get_admin_context())
    return application
