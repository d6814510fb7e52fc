# shellcheck shell=sh disable=SC2154 # systemd.sh sets state and volumes
# A volume is a file system in a sparse file. It bounds a sandbox's disk, and keeps a job's workspace for its next build.
# Sizes are in MiB. A link named "image" in a sandbox's folder marks the volume that it uses.

free_disk() { echo $(($(stat -f -c '%a * %S / 1048576' "$volumes"))); }
is_in_use() {
    for link in "$state"/*/image; do
        # shellcheck disable=SC3013 # every shell of Linux has -ef
        [ ! "$link" -ef "$1" ] || return 0
    done
    return 1
}

# What builds may have in all. Jenkins takes the machine's own agent offline when less than a GiB is free.
prepare_volumes() {
    mkdir -p "$volumes"
    chmod 700 "$volumes"
    [ -s "$volumes/pool" ] || echo $(($(free_disk) - 1200)) >"$volumes/pool"
    # They have no journal, and the machine may have been reset.
    for image in "$volumes"/*.ext4; do
        [ ! -e "$image" ] || e2fsck -p "$image" >/dev/null 2>&1 || [ $? = 1 ] || rm "$image"
    done
}

# What is not promised to a running build, counting the volumes that could be evicted.
unpromised_disk() {
    left=$(free_disk)
    for blocks in $(stat -c %b "$volumes"/*.ext4 2>/dev/null); do
        left=$((left + blocks / 2048))
    done
    for promise in "$state"/*/promise; do
        ! read -r promised 2>/dev/null <"$promise" || left=$((left - promised))
    done
    echo $((left - 1100))
}

# Under the lock. When the machine runs out of memory, what builds have taken beyond their room goes here, and nothing is killed.
provide_swap() {
    [ ! -e "$state/.swap" ] || return 0
    : >"$state/.swap"
    rm -f "$volumes/swap"
    spare=$(($(unpromised_disk) / 2))
    memory=$(awk '$1 == "MemTotal:" { print int($2 / 1024) }' /proc/meminfo)
    read -r swap <"$volumes/pool"
    swap=$((swap / 4 < spare ? swap / 4 : spare))
    (umask 077 && fallocate -l "$((swap < memory ? swap : memory))MiB" "$volumes/swap" && mkswap "$volumes/swap" &&
        swapon "$volumes/swap") >/dev/null 2>&1 || rm -f "$volumes/swap"
}

# choose_volume FOLDER NAME WANTED LEAST holds|borrows keeps|fits, under the lock. Sets $image, and $size.
choose_volume() {
    image=$volumes/$2.ext4
    ! is_in_use "$image" || fail "its workspace is in use"
    most=$3
    [ "$5" = borrows ] || most=$(unpromised_disk)
    size=$(($3 < most ? $3 : most))
    promised=$((size < 0 ? 0 : size))
    kept=$(($(stat -c %s "$image" 2>/dev/null || echo 0) / 1048576))
    if [ "$6" = keeps ] && [ "$kept" != 0 ]; then
        # A run that returns must find its files, but is promised no more than it has room for.
        size=$kept promised=$((promised < kept ? promised : kept))
    elif [ "$most" -lt "$4" ]; then
        fail "only $most MiB of the machine's disk are not promised to other builds"
    elif [ "$kept" -le $((most + most / 50)) ] && [ "$kept" -gt $((size * 9 / 10)) ]; then
        # A volume that took all there was would otherwise be lost to a few MiB of logs.
        size=$kept promised=$((kept < most ? kept : most))
    else
        rm -f "$image"
        truncate -s "${size}M" "$image"
        mkfs.ext4 -q -T default -b 4096 -m 0 -O ^has_journal,^resize_inode -E lazy_itable_init=1,nodiscard "$image"
    fi
    ln -s "$image" "$1/image"
    [ "$5" = borrows ] || echo "$promised" >"$1/promise"
}

# mount_volume FOLDER USER. The mounts spread into the sandbox, which may be running already.
mount_volume() {
    # Without direct I/O, each page would be cached twice.
    device=$(losetup --find --show --direct-io=on --sector-size 4096 "$1/image")
    mounted=0
    mount -t ext4 -o nosuid,nodev,discard,noinit_itable "$device" "$1/volume" || mounted=$?
    # This takes effect once it is unmounted.
    losetup --detach "$device" &
    [ "$mounted" = 0 ] || fail "its volume cannot be mounted"
    [ ! -e "$1/volume/tmp" ] || rm -rf "$1/volume/tmp"
    { mkdir -m 1777 "$1/volume/tmp" && mount --bind "$1/volume/tmp" "$1/tmp"; } &
    [ -d "$1/volume/home" ] || mkdir -m 700 "$1/volume/home"
    chown -hR "$2:$2" "$1/volume/home"
    mount --bind "$1/volume/home" "$1/home"
    wait $!
}

unmount_volume() {
    [ -L "$1/image" ] || return 0
    for place in home tmp; do
        ! mountpoint -q "$1/$place" || umount "$1/$place"
    done
    if mountpoint -q "$1/volume"; then
        rm -rf "$1/volume/tmp"
        umount "$1/volume"
    fi
    image=$(readlink "$1/image")
    case ${image##*/} in scratch-*) rm -f "$image" ;; *) touch -c "$image" ;; esac
}

# Runs for good. Volumes are evicted, the longest unused first, only when builds really come to need the space.
evict() {
    low=$((1100 + $(cat "$volumes/pool") / 8))
    while sleep 2; do
        [ "$(free_disk)" -lt "$low" ] || continue
        (
            flock 9
            # shellcheck disable=SC2045 # the names are ours
            for name in $(cd "$volumes" && ls -tr -- *.ext4); do
                is_in_use "$volumes/$name" || [ "$(free_disk)" -ge "$low" ] || rm "$volumes/$name"
            done
        ) 9>"$state/lock" || true
    done
}
