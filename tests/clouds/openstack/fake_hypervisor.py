"""What Nova's own fake hypervisor lacks. Nova loads drivers only from its own package."""

from nova.virt.fake import FakeDriver


def adjust():
    spawn = FakeDriver.spawn

    def spawn_unless_doomed(self, context, instance, *args, **options):
        if instance.metadata.get("fake_fail"):
            raise RuntimeError("failure requested through metadata")
        spawn(self, context, instance, *args, **options)

    FakeDriver.spawn = spawn_unless_doomed
    FakeDriver.capabilities["supports_migrate_to_same_host"] = True
