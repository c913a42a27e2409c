#!/bin/sh
# Sets up cloud-init inside the throwaway system, then plays the case's scenario with the verbs below.
set -eu
[ $$ = 1 ] && [ -d /opt/packages/etc/cloud ] || exit 1

export PYTHONPATH=/opt/packages/usr/lib/python3/dist-packages
cp /opt/packages/usr/bin/cloud-init /usr/bin/
mkdir -p /etc/cloud/cloud.cfg.d /var/lib/cloud/seed/nocloud
cp /opt/packages/etc/cloud/cloud.cfg.d/05_logging.cfg /etc/cloud/cloud.cfg.d/
mkdir -p /opt/aws/bin
for folder in /usr/bin /opt/aws/bin; do cp /case/cfn-signal /case/cfn-init "$folder"; done
cp /case/user-data /var/lib/cloud/seed/nocloud/
cat >/etc/cloud/cloud.cfg <<'CONFIG'
datasource_list: [NoCloud]
datasource: {NoCloud: {fs_label: null}}
network: {config: disabled}
preserve_hostname: true
system_info: {distro: debian}
cloud_init_modules:
 - bootcmd
 - write-files
cloud_config_modules:
 - runcmd
cloud_final_modules:
 - scripts-per-boot
 - scripts-user
 - final-message
CONFIG

launch_as() { echo "instance-id: $1" >/var/lib/cloud/seed/nocloud/meta-data; echo "$1" >/tmp/instance-id; }
stack() { echo "$1" >/tmp/stack; }
early_stages() { cloud-init init --local || :; cloud-init init || :; cloud-init modules --mode=config || :; }
boot() { early_stages; cloud-init modules --mode=final || :; }
power_cycle() { rm -rf /run/cloud-init; }
rotate_logs() { : >/var/log/cloud-init.log; : >/var/log/cloud-init-output.log; }
probe() { AWS_SSM_INSTANCE_ID=$instance sh "/case/probe-$1.sh" >/case/report; }
status() { code=0; timeout "$1" cloud-init status --wait >/case/status 2>&1 || code=$?; echo "exit: $code" >>/case/status; }

# Starts the boot, and returns once the user data has created /run/held.
boot_until_held() {
  early_stages
  cloud-init modules --mode=final &
  final=$!
  until [ -e /run/held ]; do sleep 0.1; done
}
kill_boot() { kill "-$1" "$final"; wait "$final" || :; }

# The probe is there from before the boot, as it can be on EC2, so that a hasty report shows.
watch_boot() { probe waiting & watcher=$!; boot; wait "$watcher"; status 60; }
look() { probe now; status 60; }
look_at_hung_boot() { probe now; status 4; }

instance=i-0123456789abcdef0
launch_as "$instance"
stack CREATE_COMPLETE
cd /
# shellcheck source=/dev/null
. /case/scenario.sh
[ ! -e /var/tmp/ran ] || touch /case/ran
cp /var/log/cloud-init.log /case/ || :
