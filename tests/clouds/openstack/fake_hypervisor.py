"""What Nova's own fake hypervisor lacks. Nova loads drivers only from its own package."""

import io

from nova.image import glance
from nova.virt.fake import FakeDriver


def snapshot(_driver, context, _instance, image_id, update_task_state):
    """Uploads something, without which the image would stay queued."""
    update_task_state(task_state="image_pending_upload")
    update_task_state(task_state="image_uploading", expected_state="image_pending_upload")
    formats = {"disk_format": "raw", "container_format": "bare"}
    glance.API().update(context, image_id, formats, io.BytesIO(bytes(1024)))


def adjust():
    spawn = FakeDriver.spawn

    def spawn_unless_doomed(self, context, instance, *args, **options):
        if instance.metadata.get("fake_fail"):
            raise RuntimeError("failure requested through metadata")
        spawn(self, context, instance, *args, **options)

    FakeDriver.spawn, FakeDriver.snapshot = spawn_unless_doomed, snapshot
    FakeDriver.capabilities["supports_migrate_to_same_host"] = True
