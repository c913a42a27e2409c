package inventory_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

var twoGroups = webStack + groupOn("Second", "Template")

func TestAStacksTagsSelectEveryGroupThatItFeeds(t *testing.T) {
	a := newAccount(t)
	shop := texts{"team": "shop", "stage": "prod"}
	a.seed(stacks.Spec{Name: "web", Template: twoGroups, Tags: shop})
	a.seed(stacks.Spec{Name: "network", Template: network, Tags: shop})
	a.seed(stacks.Spec{Name: "staging", Template: webStack, Tags: texts{"team": "shop"}})
	a.group("untagged", a.templateOf("web", "$Latest"))
	a.selecting(`"tags": {"team": "shop", "stage": "prod"}`)
	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, len(w.Members), 3)
	equal(t, a.survey().Problems, nil)
}

func TestAnUnselectedGroupThatWouldMoveBlocksTheWorkload(t *testing.T) {
	onPins := document(parameter("Image", ssmType, pin)+parameter("Other", ssmType, pin),
		webTemplate, launchTemplate("Apart", "Other", "m5.large"), groupOn("Group", "Template"), groupOn("Second", "Apart"))
	for name, c := range map[string]struct{ template, outside, code, names string }{
		"on the same template":   {template: twoGroups, code: "unselected-group", names: "Second"},
		"outside, on $Latest":    {template: webStack, outside: "$Latest", code: "unselected-group", names: "outsider"},
		"on the same pin":        {template: onPins, code: "shared-pin", names: "Second"},
		"outside, on a number":   {template: webStack, outside: "1"},
		"on a parameter its own": {template: document(onAlias+parameter("Other", ssmType, armAlias), webTemplate, launchTemplate("Apart", "Other", "m6g.large"), groupOn("Group", "Template"), groupOn("Second", "Apart"))},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t)
			a.stack("web", c.template)
			if c.outside != "" {
				a.group("outsider", a.templateOf("web", c.outside))
			}
			a.selecting(`"tags": {"role": "Group"}`)
			w := a.workload("web")
			equal(t, len(w.Members), 1)
			if c.code != "" {
				only(t, w.Problems, c.code, c.names)
			} else {
				equal(t, w.Problems, nil)
			}
		})
	}
}

func TestAPinThatSomethingElseReadsBlocksTheWorkload(t *testing.T) {
	onPin := func(a *account, name, key string) {
		a.seed(stacks.Spec{Name: name, Template: webStack, Parameters: texts{"Image": key}})
	}
	a := newAccount(t)
	onPin(a, "web", pin)
	a.selecting(`"stacks": ["web"]`)
	equal(t, a.workload("web").Problems, nil)

	a.group("copy", a.launching("resolve:ssm:"+pin))
	w := a.workload("web")
	only(t, w.Problems, "shared-pin", "group copy")
	equal(t, w.Locator.Conflicts, w.Problems)

	a.selecting(`"stacks": ["web"], "groups": ["copy"]`)
	both := a.workloads("copy", "web")
	only(t, both[0].Problems, "shared-pin", "stack web")
	only(t, both[1].Problems, "shared-pin", "group copy")

	a = newAccount(t)
	onPin(a, "web", pin)
	onPin(a, "clone", "arn:aws:ssm:us-east-1:123456789012:parameter"+pin)
	a.selecting(`"stacks": ["web"]`)
	only(t, a.workload("web").Problems, "shared-pin", "stack clone")
}

func TestTwoPoliciesOnOneWorkload(t *testing.T) {
	a := newAccount(t)
	a.stack("web", twoGroups)
	a.policies(`{"select": {"tags": {"role": "Group"}}}`, `{"select": {"tags": {"role": "Second"}}}`)
	w := a.workload("web")
	equal(t, w.Policies, []string{"p1", "p2"})
	only(t, w.Problems, "two-policies", "p1, p2")
}

func TestAStackAndALoneGroupOfOneName(t *testing.T) {
	a := newAccount(t)
	a.stack("web", webStack)
	a.group("web", a.launching("resolve:ssm:"+alias))
	a.selecting(`"stacks": ["web"]`)
	equal(t, a.workload("web").Problems, nil)
	a.selecting(`"stacks": ["web"], "groups": ["web"]`)
	only(t, a.workload("web").Problems, "same-name")
}

func TestAGroupFedByTwoStacksBlocksBoth(t *testing.T) {
	a := newAccount(t)
	a.stack("first", templateOnly)
	a.stack("second", webStack)
	launch := a.templateOf("first", "$Latest")
	launch.Mixed, launch.Overrides = true, []compute.Override{
		{InstanceType: "m5.large"}, {InstanceType: "c5.large", Template: a.templateOf("second", "$Latest").Template},
	}
	a.group("split", launch)
	a.selecting(`"stacks": ["first", "second"]`)
	found := a.workloads("first", "second")
	only(t, found[0].Locator.Conflicts, "split-group", "first, second")
	only(t, found[1].Problems, "split-group", "group split")
	equal(t, len(found[1].Members), 1)
}

func TestAGroupThatItsStackRenamesCannotBeSelectedByName(t *testing.T) {
	a := newAccount(t)
	a.stack("web", webStack+replacing)
	a.selecting(`"groups": ["` + a.compute.GroupAt("web", "Group").Name + `"]`)
	only(t, a.workload("web").Problems, "group-renamed", "select.stacks")
}

func TestADeletedLaunchTemplateIsNamed(t *testing.T) {
	a := newAccount(t)
	launch := a.launching("resolve:ssm:" + alias)
	a.group("web", launch)
	a.selecting(`"groups": ["web"]`)
	a.fail(func(input any) bool { _, ok := input.(*ec2.DescribeLaunchTemplateVersionsInput); return ok }, "InvalidLaunchTemplateId.NotFound")
	only(t, a.workload("web").Problems[:1], "source-missing", launch.Template.ID)
}

func TestASelectionThatBringsInNothingIsReported(t *testing.T) {
	a := newAccount(t)
	a.seed(nested)
	a.stack("network", network)
	a.seed(stacks.Spec{Name: "images", Template: templateOnly, Tags: texts{"team": "images"}})
	a.seedGroup(compute.GroupSpec{Name: "api", Launch: a.launching("resolve:ssm:" + alias), Tags: texts{"team": "images"}})
	a.selecting(`"stacks": ["web"]`)
	child := a.workload("web").Nested[0].Name
	for selection, want := range map[string][]string{
		`"stacks": ["wbe"]`:           {"no-such-stack", "wbe"},
		`"stacks": ["api"]`:           {"no-such-stack", "select.groups"},
		`"groups": ["pai"]`:           {"no-such-group", "pai"},
		`"groups": ["web"]`:           {"no-such-group", "select.stacks"},
		`"stacks": ["` + child + `"]`: {"nested-stack", "Put web in"},
		`"stacks": ["network"]`:       {"no-groups", "network"},
		`"tags": {"team": "images"}`:  {"no-groups", "stack images"},
		`"tags": {"team": "Images"}`:  {"no-such-tags", "policy p1"},
	} {
		a.selecting(selection)
		only(t, a.survey().Problems, want[0], want[1])
	}
}

func TestALookAtWhatIsGoneOrNoLongerSelected(t *testing.T) {
	a := newAccount(t)
	a.stack("web", webStack)
	a.selecting(`"stacks": ["web"]`)
	for _, w := range []fleet.Workload{
		{Name: "web", Locator: fleet.Locator{Stacks: []string{"arn:aws:cloudformation:us-east-1:123456789012:stack/web/deleted"}}},
		{Name: "api", Locator: fleet.Locator{Groups: []string{"api"}}},
	} {
		equal(t, a.look(w), w)
	}
	w := a.workload("web")
	a.selecting(`"stacks": ["other"]`)
	again := a.look(w)
	equal(t, len(again.Members)+len(again.Policies), 0)
}

func TestLaunchesHeldForOverAMinuteAreFoundInAnyGroup(t *testing.T) {
	a := newAccount(t)
	hooks := []compute.Hook{{Name: fleet.HookName, DefaultResult: fleet.Abandon, Timeout: time.Hour}}
	group := a.seedGroup(compute.GroupSpec{Name: "unselected", Launch: a.launching(oldImage), Hooks: hooks})
	a.check(a.compute.SetDesired(group, 3))
	a.world.Await(func() bool { return len(group.Instances) == 3 && group.Instances[2].Lifecycle == "Pending:Wait" })
	equal(t, a.survey().Held, nil)
	a.world.Sleep(time.Minute)
	equal(t, a.survey().Held, []fleet.BootCheck{{Kind: fleet.CheckHeld, Instance: group.Instances[2].ID, Group: "unselected"}})
}
