"""A process of QEMU's software emulation, and its files."""
import shutil
import subprocess

KERNEL_ARGUMENTS = [
    "console=ttyS0 quiet panic=-1",
    # QEMU keeps translated code by address, so randomised addresses have it translate libc for every process.
    "norandmaps",
    # These only cost time under emulation.
    "mitigations=off init_on_alloc=0 cryptomgr.notests",
    # On a busy host the guest's timers look broken to it.
    "no_timer_check tsc=reliable nowatchdog",
]


class Guest:
    def __init__(self, folder):
        self.folder = folder
        self.disk = folder / "disk.qcow2"
        self.config_drive = folder / "config.iso"
        self.process = None
        folder.mkdir(parents=True, exist_ok=True)

    def make_disk(self, image, gib):
        command = ["qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", image, self.disk, f"{gib}G"]
        subprocess.run(command, cwd=self.folder, check=True)

    def start(self, uuid, cores, memory_mib, macs, boot_files, namespace, plug_script):
        options = [
            ("-uuid", uuid),
            ("-accel", "tcg"),
            ("-cpu", "qemu64"),  # has no wide vector instructions, which are slow to emulate
            ("-smp", str(cores)),
            ("-m", str(memory_mib)),
            ("-sandbox", "on"),
            ("-display", "none"),
            ("-monitor", "stdio"),
            ("-kernel", boot_files / "kernel"),
            ("-initrd", boot_files / "initrd"),
            ("-append", " ".join(KERNEL_ARGUMENTS)),
            ("-chardev", "file,id=console,path=console.log,append=on"),
            ("-serial", "chardev:console"),
            ("-device", "virtio-rng-pci"),
            ("-drive", f"file={self.disk.name},format=qcow2,if=virtio,cache=unsafe"),
            # A CD-ROM, as with libvirt. That decides who in the guest may read the user-data.
            ("-drive", f"file={self.config_drive.name},format=raw,if=none,id=config,media=cdrom"),
            ("-device", "virtio-scsi-pci"),
            ("-device", "scsi-cd,drive=config"),
        ]
        for number, mac in enumerate(macs):
            options.append(("-netdev", f"tap,id=net{number},script={plug_script},downscript=no"))
            options.append(("-device", f"virtio-net-pci,netdev=net{number},mac={mac},romfile="))
        # No guest outlives Nova, however Nova ends.
        command = ["nsenter", f"--net={namespace}", "setpriv", "--pdeathsig=KILL", "qemu-system-x86_64"]
        command += ["-nodefaults", "-no-user-config", *(word for option in options for word in option)]
        # QEMU's errors go to Nova's log.
        self.process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        if self.ends_within(1):
            raise RuntimeError(f"QEMU exited with status {self.process.returncode}; see nova.log")

    def running(self):
        return self.process is not None and self.process.poll() is None

    def ends_within(self, seconds):
        try:
            self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def stop(self, grace=0):
        """Presses the power button, and pulls the plug after `grace` seconds."""
        if grace and self.running():
            self.process.stdin.write(b"system_powerdown\n")
            self.process.stdin.flush()
            self.ends_within(grace)
        if self.running():
            self.process.terminate()  # lets QEMU finish writing the disk
            if not self.ends_within(10):
                self.process.kill()
                self.process.wait()

    def console(self):
        log = self.folder / "console.log"
        return log.read_bytes()[-100 * 1024 :] if log.exists() else b""  # as much as libvirt's driver returns

    def delete(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
