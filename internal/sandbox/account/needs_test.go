package account_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// scripted waits for its balancer in cfn-init, then signals. One part of its user data cannot be evaluated.
const scripted = `Parameters: {Image: {Type: String, Default: ` + imageA + `}, Build: {Type: String, Default: "1"}}
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Metadata: {"AWS::CloudFormation::Init": {config: {commands: {await: {command: aws elbv2 wait target-in-service}}}}}
    Properties:
      LaunchTemplateName: web
      LaunchTemplateData: {ImageId: !Ref Image, UserData: &script {"Fn::Base64": !Sub [
        "#!/bin/sh\necho ${Build} ${Odd}\ncfn-init -s ${AWS::StackName} -r Template\ncfn-signal --resource Group\n",
        {Odd: {"Fn::Transform": {Name: Macro}}}]}}
  Configuration:
    Type: AWS::AutoScaling::LaunchConfiguration
    Properties: {ImageId: !Ref Image, UserData: *script}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdatePolicy: {AutoScalingRollingUpdate: {WaitOnResourceSignals: true}}
    Properties: {MinSize: 1, MaxSize: 9, LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}}
`

func runScripted(t *testing.T, stackKeys, steps string) *account.Account {
	t.Helper()
	parsed, err := scenario.Parse(`start: 2027-01-04T09:00:00Z
run_for: 2h
images: {`+imageA+`: {}, `+imageB+`: {boot: fails}}
stacks: {web: {template: web.yaml, `+stackKeys+`}}
timeline: [`+steps+`]`, scenario.Files(map[string]string{"web.yaml": scripted}))
	if err != nil {
		t.Fatal(err)
	}
	built, err := account.New(parsed, account.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(built.Close)
	built.Run()
	return built
}

func TestABootEndsAsItsNeedsAllow(t *testing.T) {
	const grow, update = "{set_capacity: {stack: web, desired: 2}}", `{update_stack: {name: web, parameters: {Build: "2"}}}`
	held := func(keys string) string {
		return "{put_hook: {stack: web, name: slow, timeout: 10m, " + keys + "}}, " + grow
	}
	for _, c := range []struct{ needs, steps, want string }{
		{"[]", held("answer_after: 5m"), "well after 1m30s"},
		{"[stack-operation]", grow, "well after 1m30s, refused"},
		{"[stack-operation]", update, "well after 1m30s"},
		{"[in-service]", grow, "well after 1m30s"},
		{"[in-service]", held("answer_after: 5m"), "well after 5m16s"},
		{"[in-service]", held(""), "cut short after 10m0s, lacking in-service by [slow]"},
		{"[in-service]", "{update_stack: {name: web, parameters: {Image: " + imageB + "}}}", "badly after 1m30s"},
		{"[no-hook]", held("answer_after: 5s"), "well after 1m30s"},
		{"[no-hook]", held("answer_after: 5m"), "badly after 1m30s, lacking no-hook by [slow]"},
		{"[alone, no-hook]", held("answer_after: 5m"), "badly after 1m30s, lacking alone by []"},
		{"[alone]", update, "well after 1m30s"},
		{"[]", "{update_stack: {name: web, boot_needs: [alone]}}, " + grow, "badly after 1m30s, lacking alone by []"},
		{"null", held("answer_after: 5m"), "well after 5m16s, refused"},
	} {
		built := runScripted(t, "boot_needs: "+c.needs, c.steps)
		launched := built.Compute.Instance(sim.Facts[compute.InstanceLaunched](built.World.Journal)[0].Instance)
		outcome := launched.Outcome
		got := fmt.Sprintf("%s after %s", outcome.Ending, outcome.Ended.Sub(launched.FirstBoot))
		if outcome.SignalRefused {
			got += ", refused"
		}
		if outcome.Unmet != 0 {
			got += fmt.Sprintf(", lacking %s by %v", outcome.Unmet, outcome.Hooks)
		}
		if got != c.want || launched.Boot.Works() == (outcome.Ending == compute.EndedBadly) {
			t.Errorf("%s, %s: got %s (%s), want %s", c.needs, c.steps, got, launched.Boot, c.want)
		}
	}
}

func TestAStackHearsFromAWaitingBootOnlyOnceItIsInService(t *testing.T) {
	built := runScripted(t, "", `{put_hook: {stack: web, name: slow, answer_after: 4m}}, {update_stack: {name: web, parameters: {Build: "2"}}}`)
	entered := built.Compute.Groups()[0].Instances[0].Entered
	for _, entry := range built.World.Journal {
		if ended, ok := entry.Fact.(stacks.UpdateEnded); ok && ended.Status == "UPDATE_COMPLETE" && entry.At.Sub(entered) > 15*time.Second {
			return
		}
	}
	t.Errorf("the update did not wait for the boot, or failed: %v", sim.Facts[stacks.UpdateEnded](built.World.Journal))
}

func TestTheReportShowsTheNeedsInUse(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "[stack-operation in-service]"},
		{"boot_needs: []", "", "[]"},
		{"boot_needs: [no-hook]", `{update_stack: {name: web, tags: {a: b}}}`, "[no-hook]"},
		{"boot_needs: [no-hook]", `{update_stack: {name: web, boot_needs: [alone], parameters: {Image: ` + imageB + `}}}`, "[no-hook]"},
	} {
		if got := fmt.Sprint(runScripted(t, c[0], c[1]).Report().Groups[0].BootNeeds); got != c[2] {
			t.Errorf("%q, %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
	_, err := build(strings.Replace(head, "desired: 2", "boot_needs: [in_service]", 1), account.Options{})
	if want := `line 6: groups.api.boot_needs: "in_service" is not allowed; did you mean "in-service"?`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUserDataIsDescribedThoughPartOfItCannotBeEvaluated(t *testing.T) {
	cloud := runScripted(t, "", `{update_stack: {name: web, parameters: {Build: "2"}}}`).Compute
	versions, err := cloud.EC2.DescribeLaunchTemplateVersions(t.Context(), &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: new("web"), Versions: []string{"1", "2"}})
	if err != nil {
		t.Fatal(err)
	}
	configurations, err := cloud.AutoScaling.DescribeLaunchConfigurations(t.Context(), &autoscaling.DescribeLaunchConfigurationsInput{})
	if err != nil {
		t.Fatal(err)
	}
	var builds []string
	for _, encoded := range []*string{
		versions.LaunchTemplateVersions[0].LaunchTemplateData.UserData, versions.LaunchTemplateVersions[1].LaunchTemplateData.UserData,
		configurations.LaunchConfigurations[0].UserData,
	} {
		script, _ := base64.StdEncoding.DecodeString(*encoded)
		if !strings.HasSuffix(string(script), "cfn-init -s web -r Template\ncfn-signal --resource Group\n") {
			t.Fatalf("got %q", script)
		}
		builds = append(builds, strings.Fields(string(script))[2])
	}
	if got := strings.Join(builds, " "); got != "1 2 2" && got != "2 1 2" {
		t.Errorf("got the builds %s", got)
	}
}
