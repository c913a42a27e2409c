package inventory_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// imageRefs sums up how images reach a workload's groups.
func imageRefs(w fleet.Workload) (lines []string) {
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(member.Path, " <- ", ref.Path, " ", ref.Binding, " ", ref.Parameter, " ", ref.Alias)), " "))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestAStackOnAnAlias(t *testing.T) {
	a := newAccount(t)
	a.stack("web", webStack)
	a.stack("other", webStack)
	a.selecting(`"stacks": ["web"]`)
	a.params.Set(alias, newImage, "")

	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, w.Policies, []string{"p1"})
	equal(t, w.Locator, fleet.Locator{Stacks: []string{a.stacks.Stack("web").ID}})
	member := w.Members[0]
	equal(t, member.RolledBy, fleet.ByAmiroll)
	ref := member.ImageRefs[0]
	equal(t, ref, fleet.ImageRef{
		Source: member.Sources[0], Path: "Template", Binding: fleet.SSMParameter, Parameter: "Image",
		Key: alias, HomeKey: alias, Alias: alias, Pin: binding.BorrowedPinName("web", alias), Image: oldImage,
		InstanceTypes: []string{"m5.large"}, Architectures: []string{"x86_64"}, BootModes: []string{"legacy-bios", "uefi"}, Volumes: map[string]int{"/dev/xvda": 20},
	})
}

func TestInstancesKeepTheirOwnImageAfterTheStackHasMoved(t *testing.T) {
	a := newAccount(t)
	a.stack("web", webStack)
	a.selecting(`"stacks": ["web"]`)
	a.workload("web")
	a.params.Set("/golden/next", newImage, "")
	a.check(a.stacks.Apply("web", stacks.Change{Parameters: texts{"Image": "/golden/next"}}))
	a.world.Sleep(time.Hour)

	member := a.workload("web").Members[0]
	equal(t, member.ImageRefs[0].Image, newImage)
	equal(t, []string{member.Instances[0].Image, member.Instances[1].Image}, []string{oldImage, oldImage})
}

func TestWhichAliasAStackFollows(t *testing.T) {
	const shared = "arn:aws:ssm:us-east-1:222222222222:parameter/golden/web"
	for name, c := range map[string]struct{ kind, value, policy, want, problem string }{
		"a pin's own":           {kind: ssmType, value: pin, want: alias},
		"a borrowed pin's home": {kind: ssmType, value: binding.BorrowedPinName("web", alias), want: alias},
		"a shared parameter":    {kind: ssmType, value: shared, want: shared},
		"the policy's":          {kind: ssmType, value: pin, policy: `, "alias": "/proved/web"`, want: "/proved/web"},
		"the policy's, by id":   {kind: "String", value: oldImage, policy: `, "alias": "/proved/web"`, want: "/proved/web"},
		"none":                  {kind: "String", value: oldImage, problem: "no-alias"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t)
			a.params.Set(c.value, oldImage, "")
			a.stack("web", document(parameter("Image", c.kind, c.value), webTemplate, groupOn("Group", "Template")))
			a.policies(`{"select": {"stacks": ["web"]}` + c.policy + `}`)
			w := a.workload("web")
			equal(t, w.Members[0].ImageRefs[0].Alias, c.want)
			if c.problem != "" {
				only(t, w.Problems, c.problem)
			} else {
				equal(t, w.Problems, nil)
			}
		})
	}
}

func TestThePolicysParameterIsDrivenInsteadOfTheTracedOne(t *testing.T) {
	a := newAccount(t)
	template := document(onAlias+parameter("Override", "String", ""), webTemplate, groupOn("Group", "Template"))
	template = strings.Replace(template, "!Ref Image", "!If [Plain, !Ref Image, !Ref Override]", 1)
	a.stack("web", template+"Conditions:\n  Plain: !Equals [!Ref Override, '']\n")
	a.policies(`{"select": {"stacks": ["web"]}, "parameter": "Override", "alias": "/golden/web"}`)
	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, imageRefs(w), []string{"Group <- Template id-parameter Override /golden/web"})
}

func TestSeveralGroupsAndAliasesWithATemplatePerArchitecture(t *testing.T) {
	a := newAccount(t)
	mixed := "MixedInstancesPolicy: {LaunchTemplate: {LaunchTemplateSpecification: " + latest("Template") +
		", Overrides: [{InstanceType: c5.large}, {InstanceType: m6g.large, LaunchTemplateSpecification: " + latest("Arm") + "}]}}"
	a.stack("web", document(onAlias+parameter("ArmImage", ssmType, armAlias),
		webTemplate, launchTemplate("Arm", "ArmImage", "m6g.large"), groupWith("Mixed", mixed), groupOn("Workers", "Arm")))
	a.selecting(`"stacks": ["web"]`)
	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, imageRefs(w), []string{
		"Mixed <- Arm ssm-parameter ArmImage /golden/arm",
		"Mixed <- Template ssm-parameter Image /golden/web",
		"Workers <- Arm ssm-parameter ArmImage /golden/arm",
	})
	both := w.Members[0].ImageRefs
	equal(t, [][]string{both[0].Architectures, both[1].Architectures}, [][]string{{"x86_64"}, {"arm64"}})
}

func TestALaunchConfiguration(t *testing.T) {
	a := newAccount(t)
	a.stack("web", configured)
	a.selecting(`"stacks": ["web"]`)
	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, imageRefs(w), []string{"Group <- Configuration ssm-parameter Image /golden/web"})
	equal(t, w.Members[0].ImageRefs[0].Image, oldImage)
}

func TestANestedGroupIsMovedThroughTheRoot(t *testing.T) {
	for _, selection := range []string{`"stacks": ["web"]`, `"tags": {"role": "Group"}`} {
		a := newAccount(t)
		a.seed(nested)
		a.selecting(selection)
		w := a.workload("web")
		equal(t, w.Problems, nil)
		equal(t, imageRefs(w), []string{"Cluster/Group <- Cluster/Template ssm-parameter Image /golden/web"})
		equal(t, w.Locator, fleet.Locator{Stacks: []string{w.Stack.ID, w.Nested[0].ID}})
	}
}

func TestAGroupOutsideItsTemplatesStackFollowsOnlyAtLatest(t *testing.T) {
	for _, selection := range []string{`"stacks": ["web"]`, `"groups": ["api"]`} {
		for _, version := range []string{"$Latest", "$Default", "1"} {
			a := newAccount(t)
			a.stack("web", templateOnly)
			a.group("api", a.templateOf("web", version))
			a.selecting(selection)
			w := a.workload("web")
			equal(t, w.Locator.Groups, []string{"api"})
			if version == "$Latest" {
				equal(t, imageRefs(w), []string{"<- Template ssm-parameter Image /golden/web"})
				equal(t, w.Problems, nil)
			} else {
				only(t, w.Problems, "version-not-followed", "api", version, "$Latest")
			}
		}
	}
}

func TestLatestIsFollowedAsItMoves(t *testing.T) {
	a := newAccount(t)
	a.stack("web", templateOnly)
	a.group("api", a.templateOf("web", "$Latest"))
	a.selecting(`"stacks": ["web"]`)
	a.survey()
	a.params.Set(alias, newImage, "")
	a.check(a.stacks.Apply("web", stacks.Change{Tags: texts{"release": "2"}}))
	a.world.Sleep(time.Hour)
	equal(t, a.workload("web").Members[0].ImageRefs[0].Image, newImage)
}

// holding is a stack whose group launches from a template that it does not own.
func holding(launch compute.Launch) string {
	return "Resources:\n" + groupWith("Guest", "LaunchTemplate: {LaunchTemplateId: "+launch.Template.ID+", Version: '1'}")
}

func TestGroupAndTemplateInDifferentStacks(t *testing.T) {
	a := newAccount(t)
	a.stack("images", templateOnly)
	a.stack("web", holding(a.templateOf("images", "1")))

	a.selecting(`"stacks": ["web"]`)
	found := a.survey()
	equal(t, namesOf(found), nil)
	only(t, found.Problems, "no-groups", "stack web", "stack images")

	a.selecting(`"stacks": ["web", "images"]`)
	only(t, a.workload("images").Problems, "version-not-followed", "another stack")
	equal(t, a.survey().Problems, nil)
}

func TestALookLeavesOutAGroupThatMovesWithAnotherStack(t *testing.T) {
	a := newAccount(t)
	a.stack("images", templateOnly)
	a.stack("web", webStack+strings.TrimPrefix(holding(a.templateOf("images", "1")), "Resources:\n"))
	a.selecting(`"stacks": ["web", "images"]`)
	equal(t, imageRefs(a.workloads("images", "web")[1]), []string{"Group <- Template ssm-parameter Image /golden/web"})
}

func TestAGroupInAStackOnATemplateOfNoStack(t *testing.T) {
	a := newAccount(t)
	a.stack("web", holding(a.launching("resolve:ssm:"+pin)))
	a.selecting(`"stacks": ["web"]`)
	w := a.workload("web")
	equal(t, w.Problems, nil)
	equal(t, imageRefs(w), []string{"Guest <- launch-time /golden/web"})
}

func TestAGroupWithNoStack(t *testing.T) {
	lone := func(image, more string) fleet.Workload {
		a := newAccount(t)
		a.stack("unrelated", webStack)
		a.group("web", a.launching(image))
		a.policies(`{"select": {"groups": ["web"]}` + more + `}`)
		return a.workload("web")
	}
	w := lone("resolve:ssm:"+pin, "")
	ref := w.Members[0].ImageRefs[0]
	equal(t, w.Problems, nil)
	equal(t, w.Stack, nil)
	equal(t, w.Locator, fleet.Locator{Groups: []string{"web"}})
	equal(t, []string{ref.Key, ref.HomeKey, ref.Pin, ref.Alias, ref.Image}, []string{pin, pin, pin, alias, ""})

	w = lone("resolve:ssm:"+alias, "")
	equal(t, w.Problems, nil)
	equal(t, w.Members[0].ImageRefs[0].FollowsOnly(), true)

	only(t, lone("resolve:ssm:"+alias, `, "alias": "/proved/web"`).Problems, "alias-mismatch")
	only(t, lone(oldImage, "").Problems, "fixed-image", "resolve:ssm:", fleet.PinPath)
}

func TestWarmPoolsAreListedAndEmptyGroupsKept(t *testing.T) {
	a := newAccount(t)
	launch, prepared := a.launching("resolve:ssm:"+alias), 3
	a.seedGroup(compute.GroupSpec{Name: "empty", Launch: launch, Capacity: fleet.Capacity{Max: 4}})
	a.seedGroup(compute.GroupSpec{Name: "warm", Launch: launch, WarmPool: &compute.WarmPool{MaxPrepared: &prepared, State: "Stopped"}})
	a.selecting(`"groups": ["empty", "warm"]`)
	found := a.workloads("empty", "warm")
	equal(t, len(found[0].Members[0].Instances), 0)
	var states []string
	for _, instance := range found[1].Members[0].Instances {
		states = append(states, instance.State+" "+instance.Image)
	}
	equal(t, states, []string{"InService " + oldImage, "InService " + oldImage, "Warmed:Stopped " + oldImage})
}

func TestBothGroupsAreMembersWhileTheStackReplacesOne(t *testing.T) {
	spare := "Resources:\n  Spare: {Type: 'AWS::AutoScaling::LaunchConfiguration', Properties: {ImageId: " + oldImage + ", InstanceType: m5.large}}\n"
	for name, template := range map[string]string{
		"launch template": webStack, "launch configuration": configured, "one of two configurations": strings.Replace(configured, "Resources:\n", spare, 1),
	} {
		for _, cached := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", cached ", cached), func(t *testing.T) {
				a := newAccount(t)
				a.stack("web", template+replacing)
				a.selecting(`"stacks": ["web"]`)
				at := fleet.Workload{Name: "web", Locator: fleet.Locator{Stacks: []string{a.stacks.Stack("web").ID}}}
				if cached {
					a.workload("web")
				}
				a.params.Set("/golden/next", newImage, "")
				a.check(a.stacks.Apply("web", stacks.Change{Parameters: texts{"Image": "/golden/next"}}))
				a.world.Await(func() bool { return len(a.compute.Groups()) == 2 })
				a.world.Latencies["call"] = 0

				w := a.look(at)
				a.check(w.Unread)
				equal(t, a.survey().Workloads, []fleet.Workload{w})
				equal(t, w.Problems, nil)
				var seen []string
				for _, member := range w.Members {
					seen = append(seen, fmt.Sprint(member.Path, " ", member.RolledBy, " ", member.ImageRefs[0].Parameter, " ", member.ImageRefs[0].Image))
				}
				slices.Sort(seen)
				equal(t, seen, []string{"Group replacing-update Image " + oldImage, "Group replacing-update Image " + newImage})

				a.world.Sleep(time.Hour)
				equal(t, len(a.look(at).Members), 1)
			})
		}
	}
}

func TestClusterNodesAreRecognisedAndEKSsOwnRefused(t *testing.T) {
	a := newAccount(t)
	plain := a.launching("resolve:ssm:" + alias)
	joins := a.template("joins", compute.LaunchData{Image: "resolve:ssm:" + alias, UserData: "#!/bin/sh\necho ECS_CLUSTER=shop >> /etc/ecs/ecs.config\n"})
	a.group("by-user-data", compute.Launch{Template: joins.Ref("1")})
	a.seedGroup(compute.GroupSpec{Name: "managed", Launch: plain, Tags: texts{"eks:nodegroup-name": "nodes", "kubernetes.io/cluster/shop": "owned"}})
	a.group("plain", plain)
	a.selecting(`"groups": ["by-user-data", "managed", "plain"]`)
	found := a.workloads("by-user-data", "managed", "plain")
	equal(t, []string{found[0].Members[0].Nodes, found[1].Members[0].Nodes, found[2].Members[0].Nodes}, []string{"ECS", "Kubernetes", ""})
	only(t, found[1].Problems, "eks-managed")
}

func TestUserDataIsLintedButNeverKept(t *testing.T) {
	const secret = "correct-horse"
	a := newAccount(t)
	template := a.template("web", compute.LaunchData{Image: "resolve:ssm:" + pin, UserData: "export PASSWORD=" + secret + "\n"})
	a.group("web", compute.Launch{Template: template.Ref("1")})
	a.selecting(`"groups": ["web"]`)
	w := a.workload("web")
	only(t, w.Warnings, "user-data", "line 1")
	if stored := a.cached(); !strings.Contains(stored, "user-data") || strings.Contains(stored+fmt.Sprint(w), secret) {
		t.Errorf("the cache should hold the finding and not the user data: %s", stored)
	}
}

func TestSurveysAndLooksSayWhatABootNeeds(t *testing.T) {
	a := newAccount(t)
	template := a.template("web", compute.LaunchData{Image: "resolve:ssm:" + pin, UserData: "#!/bin/sh\naws elbv2 wait target-in-service\n"})
	a.group("web", compute.Launch{Template: template.Ref("1")})
	a.selecting(`"groups": ["web"]`)
	w := a.workload("web")
	boot := w.Members[0].Boot
	equal(t, boot.Calls, []fleet.BootCall{{Need: fleet.NeedsService, Name: "elbv2 wait target-in-service", Where: "the user data"}})
	a.coldStart()
	equal(t, a.look(w).Members[0].Boot, boot)
}
