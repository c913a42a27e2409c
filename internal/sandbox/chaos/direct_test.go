package chaos_test

import (
	"fmt"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
)

// The new image is found by its name a minute before the window opens.
const sweptPlainText = `
start: 2027-01-04T08:57:00Z
run_for: 1h
seed: 1
images:
  ami-0aaaaaaaaaaaaaaa0: {name: shop-1}
  ami-0aaaaaaaaaaaaaaa1: {name: shop-2, created: 2027-01-04T08:59:00Z, boot: %s, boot_time: 30s}
parameters: {/amiroll/pins/web/_image: ami-0aaaaaaaaaaaaaaa0}
groups:
  web: {image: ami-0aaaaaaaaaaaaaaa0, desired: 2, description: web, snapshots: {/dev/sdf: snap-1}, %s}
policies:
  prod:
    select: {groups: [web]}
    image: {owners: [self], name: shop-*}
    edit_launch_templates: true
    windows: [{cron: "0 9 * * ? *", duration: 4h}]
    bake: 1m
`

// TestSweepOfAnEditedTemplate is TestSweep for a group with no stack, which follows images by name.
func TestSweepOfAnEditedTemplate(t *testing.T) {
	shapes := map[string]string{"number": `version: "1"`}
	if *wide {
		shapes["latest"], shapes["default"] = "version: $Latest", "version: $Default, warm_pool: {min: 1, max_prepared: 0}"
		shapes["mixed"] = `version: "1", spot_percent: 50, overrides: [{instance_type: t3.small}, {instance_type: m5.large, template_image: ami-0aaaaaaaaaaaaaaa0}]`
	}
	for name, shape := range shapes {
		for boot, phase := range map[string]string{"ok": "current", "fails": "rolled-back"} {
			t.Run(name+"/"+phase, func(t *testing.T) { sweep(t, fmt.Sprintf(sweptPlainText, boot, shape), phase) })
		}
	}
}

// editedTemplate describes what amiroll has left of the plain group's launch template and pin; nothing, if there is no such group.
func editedTemplate(a *account.Account) string {
	group := a.Compute.Group("web")
	if group == nil {
		return ""
	}
	template := a.Compute.Template("web")
	pin, _ := a.Parameters.Lookup("/amiroll/pins/web/_image")
	return fmt.Sprintf(", on version %s of %d, the default %d, the pin %s", group.Launch.Template.Version, template.Latest(), template.Default, pin)
}
