"""A Nova compute driver that boots each server under QEMU. Nova loads it as nova.virt.lab_compute."""
import pathlib
import subprocess

import eventlet
import nova.conf
from nova import exception
from nova.api.metadata.base import InstanceMetadata
from nova.compute import power_state, task_states, vm_states
from nova.image import glance
from nova.virt import configdrive, driver, event, fake, hardware
from oslo_config import cfg

from lab_qemu import Guest

CONF = nova.conf.CONF
CONF.register_opts(
    [
        cfg.StrOpt("images", help="The folder with the kernel, the initrd and NAME.raw for each image"),
        cfg.StrOpt("namespace", help="The file of the guests' network namespace"),
        cfg.StrOpt("plug_script", help="Connects a guest's tap device"),
    ],
    group="guests",
)


class QemuDriver(fake.FakeDriver):
    """Keeps the fake driver's inventory and bookkeeping, and puts a guest behind each server."""

    def __init__(self, virtapi):
        super().__init__(virtapi)
        self.guests = {}
        self.images = pathlib.Path(CONF.guests.images)

    def spawn(
        self,
        context,
        instance,
        image_meta,
        injected_files,
        admin_password,
        allocations,
        network_info=None,
        block_device_info=None,
        power_on=True,
        accel_info=None,
    ):
        shelved = instance.vm_state == vm_states.SHELVED_OFFLOADED
        image = self.images / f"{image_meta.name}.raw" if instance.image_ref else None
        if not shelved and image not in self.images.glob("*.raw"):
            raise exception.BuildAbortException(instance_uuid=instance.uuid, reason="only the lab's own images boot")
        super().spawn(context, instance, image_meta, injected_files, admin_password, allocations, network_info)
        guest = self.guests[instance.uuid] = Guest(pathlib.Path(CONF.instances_path, instance.uuid))
        if shelved:
            glance.API().download(context, instance.image_ref, dest_path=str(guest.disk))
        else:
            guest.make_disk(image, instance.flavor.root_gb)
        metadata = InstanceMetadata(instance, content=injected_files, network_info=network_info)
        with configdrive.ConfigDriveBuilder(metadata) as builder:
            builder.make_drive(str(guest.config_drive))
        if power_on:
            self.power_on(context, instance, network_info)

    def power_on(self, context, instance, network_info, block_device_info=None, accel_info=None):
        guest = self._guest(instance)
        if not guest.running():
            guest.start(
                instance.uuid,
                instance.flavor.vcpus,
                instance.flavor.memory_mb,
                [vif["address"] for vif in network_info],
                self.images,
                CONF.guests.namespace,
                CONF.guests.plug_script,
            )
            eventlet.spawn_n(self._report_end, instance.uuid, guest.process)

    def _report_end(self, uuid, process):
        """Without this, Nova would take up to ten minutes to see that a guest has powered itself off."""
        while process.poll() is None:
            eventlet.sleep(1)
        if uuid in self.guests:
            self.emit_event(event.LifecycleEvent(uuid, event.EVENT_LIFECYCLE_STOPPED))

    def power_off(self, instance, timeout=0, retry_interval=0):
        self._guest(instance).stop(grace=timeout)

    def reboot(self, context, instance, network_info, reboot_type, *args, **kwargs):
        self.power_off(instance, CONF.shutdown_timeout if reboot_type == "SOFT" else 0)
        self.power_on(context, instance, network_info)

    def snapshot(self, context, instance, image_id, update_task_state):
        """Only for shelving: the disk holds just what differs from the lab's image, and its guest is off."""
        if instance.task_state != task_states.SHELVING:
            raise NotImplementedError()
        update_task_state(task_state=task_states.IMAGE_PENDING_UPLOAD)
        update_task_state(task_state=task_states.IMAGE_UPLOADING, expected_state=task_states.IMAGE_PENDING_UPLOAD)
        with self._guest(instance).disk.open("rb") as disk:
            glance.API().update(context, image_id, dict(disk_format="qcow2", container_format="bare"), disk)

    def destroy(self, context, instance, network_info, *args, **kwargs):
        if guest := self.guests.pop(instance.uuid, None):
            guest.delete()
            # Otherwise a connection to the address would hang, not fail, while its MAC address is remembered.
            for address in network_info.fixed_ips():
                subprocess.run(["ip", "neighbour", "flush", "to", address["address"]])
        super().destroy(context, instance, network_info, *args, **kwargs)

    def get_info(self, instance, use_cache=True):
        running = self._guest(instance).running()
        return hardware.InstanceInfo(state=power_state.RUNNING if running else power_state.SHUTDOWN)

    def get_console_output(self, context, instance):
        return self._guest(instance).console()

    def _guest(self, instance):
        if instance.uuid not in self.guests:
            raise exception.InstanceNotFound(instance_id=instance.uuid)
        return self.guests[instance.uuid]

    # The fake driver would report these as done.
    pause = driver.ComputeDriver.pause
    suspend = driver.ComputeDriver.suspend
    rescue = driver.ComputeDriver.rescue
    attach_volume = driver.ComputeDriver.attach_volume
    attach_interface = driver.ComputeDriver.attach_interface
