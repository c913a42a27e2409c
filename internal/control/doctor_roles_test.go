package control_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

const groupsWithRoles = `
start: 2027-01-04T09:00:00Z
run_for: 1h
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
groups:
  api: {image: "resolve:ssm:/golden/web", profile: shop-api}
  idle: {image: "resolve:ssm:/golden/web", profile: shop-idle, desired: 0}
  bare: {image: "resolve:ssm:/golden/web"}
  unselected: {image: "resolve:ssm:/golden/web", profile: other}
policies: {prod: {select: {groups: [api, idle, bare]}, mode: %s}}
%s
`

func TestDoctorChecksPassRoles(t *testing.T) {
	const role = "arn:aws:iam::123456789012:role/"
	for name, c := range map[string]struct {
		mode, given, denied string
		want                []string
	}{
		"all listed":         {"roll", "pass_roles: [" + role + "shop-api, " + role + "shop-idle]", "", []string{"ok pass-roles  "}},
		"by a wildcard":      {"observe", "pass_roles: ['" + role + "sh?p-*']", "", []string{"ok pass-roles  "}},
		"an empty group's":   {"roll", "pass_roles: [" + role + "shop-api, " + role + "shop-idl]", "", []string{"error pass-role-missing idle Add " + role + "shop-idle to the module's pass_roles."}},
		"while observing":    {"observe", "pass_roles: [" + role + "shop-idle]", "", []string{"warning pass-role-missing api Add " + role + "shop-api to the module's pass_roles."}},
		"the module's copy":  {"roll", "", "", []string{"warning pass-roles-unknown  Apply the module again."}},
		"IAM cannot be read": {"roll", "pass_roles: []", "iam:*", []string{"warning missing-permission"}},
	} {
		t.Run(name, func(t *testing.T) {
			given, err := scenario.Parse(fmt.Sprintf(groupsWithRoles, c.mode, c.given), nil)
			if err != nil {
				t.Fatal(err)
			}
			a, err := sandbox.New(given, account.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			a.RunFor(3 * time.Minute)
			a.Gateway.Deny(transport.Denial{Actions: []string{c.denied}})
			text, err := a.Request(`{"action":"doctor"}`)
			var doctor api.Doctor
			if err != nil || json.Unmarshal(text, &doctor) != nil {
				t.Fatal(err, string(text))
			}
			var got []string
			for _, check := range doctor.Checks {
				switch check.Code {
				case "pass-roles", "pass-role-missing", "pass-roles-unknown", "no-instance-role":
					got = append(got, fmt.Sprint(check.Level, " ", check.Code, " ", check.Workload, " ", check.Remedy))
				case "missing-permission":
					got = append(got, fmt.Sprint(check.Level, " ", check.Code))
				}
			}
			same(t, "checks", got, c.want)
		})
	}
}
