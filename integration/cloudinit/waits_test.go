//go:build integration

package cloudinit_test

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

func TestProbeRecognisesWaitsForALoadBalancer(t *testing.T) {
	const aws = `printf '#!/bin/sh\ntouch /run/held\n[ "$2" = wait ] && sleep 600\n' >/usr/bin/aws; chmod +x /usr/bin/aws; `
	const hidden = `mkdir -p /var/lib/cfn-init/data; cp /tmp/wait.sh /var/lib/cfn-init/data/metadata.json` + "\ncfn-init 'sh /tmp/wait.sh'\n"
	for name, wait := range map[string]string{
		"elb describe":   `until [ "$state" = InService ]; do state=$(aws --region eu-west-1 elb describe-instance-health); sleep 9; done`,
		"elbv2 describe": `until aws elbv2 describe-target-health | grep -qw healthy; do sleep 9; done`,
		"elbv2 wait":     `aws elbv2 wait target-in-service --targets Id=i-1`,
		"elb wait":       `aws elb wait instance-in-service --instances i-1`,
	} {
		for where, userData := range map[string]string{"user data": wait, "cfn-init": `cfn-init "$(cat /tmp/wait.sh)"`, "a file of cfn-init": hidden} {
			t.Run(name+" in "+where, func(t *testing.T) {
				t.Parallel()
				run := playGuest(t, plain+userData+"\n", aws+"cat >/tmp/wait.sh <<'END'\n"+wait+"\nEND\nboot_until_held; probe now", "")
				f := cloudinit.Judge(parse(t, run.read("report")), instance)
				if !f.Pending() || f.Cause != cloudinit.CauseWaitsForService || !strings.Contains(f.Remedy, "gate.hold: never") {
					t.Errorf("%+v", f)
				}
			})
		}
	}
}
