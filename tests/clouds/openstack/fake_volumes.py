"""A storage back end for Cinder that stores nothing."""

import io

from cinder.volume import driver


class VolumeDriver(driver.VolumeDriver):
    def _nothing(self, *args, **options):
        pass

    check_for_setup_error = delete_volume = extend_volume = _nothing
    create_snapshot = delete_snapshot = _nothing
    create_cloned_volume = create_volume_from_snapshot = _nothing
    create_export = ensure_export = remove_export = terminate_connection = _nothing

    def create_volume(self, volume):
        if volume.metadata.get("fake_fail"):
            raise RuntimeError("failure requested through metadata")

    def clone_image(self, *args, **options):
        return None, True

    def copy_volume_to_image(self, context, volume, image_service, image):
        image_service.update(context, image["id"], {}, io.BytesIO(bytes(1024)), purge_props=False)

    def initialize_connection(self, volume, connector, **options):
        return {"driver_volume_type": "fake", "data": {}}

    def _update_volume_stats(self):
        self._stats = {
            "volume_backend_name": "fake",
            "vendor_name": "none",
            "driver_version": "1",
            "storage_protocol": "fake",
            "total_capacity_gb": 100_000,
            "free_capacity_gb": 100_000,
            "reserved_percentage": 0,
        }
