//go:build integration

package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/smithy-go/middleware"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// plainGroup is one of testdata/plain_groups.tf, as its output gives it.
type plainGroup struct{ Name, Template, Pin, Source, Style string }

// twins are groups that Terraform has made in moto, and their like in the sandbox. moto has no instance refresh, so the real
// functions roll the sandbox's, and each change that they make there is made in moto by the same methods of package cloud.
type twins struct {
	*workspace
	groups    map[string]plainGroup
	moto      *cloud.Client
	simulated *account.Account
	replayed  int
}

// One apply serves every case. A plan follows each of a hold, a rollout and a rollback.
func TestTerraformPlansAfterAnEditOfItsLaunchTemplates(t *testing.T) {
	t.Parallel()
	endpoint := startMoto(t)
	register := func(name string) string {
		made, err := ec2.NewFromConfig(configFor(endpoint)).RegisterImage(t.Context(), &ec2.RegisterImageInput{Name: &name})
		check(t, err)
		return *made.ImageId
	}
	older := register("shop-1")
	w := &twins{workspace: newWorkspace(t, "plain_groups.tf").withModule().withProvider(endpoint), moto: cloud.New(inheriting(configFor(endpoint)))}
	w.setVariables(map[string]any{"first_image": older})
	w.terraform("init")
	w.terraform("apply", "-auto-approve", "-parallelism=30")
	check(t, json.Unmarshal([]byte(w.terraform("output", "-json", "groups")), &w.groups))
	newer := register("shop-2")
	w.simulated = newSandbox(t, w.scenario(older, newer))

	// Only an unedited data source, and a version number that is written out, can take a group from where amiroll has put it.
	var toNewest []string
	for _, style := range []string{"latest", "default", "latest_version", "default_version", "mixed"} {
		if toNewest = append(toNewest, "aws_launch_template data-"+style); style != "latest" && style != "default" {
			toNewest = append(toNewest, "aws_autoscaling_group data-"+style)
		}
	}
	const toVersionOne = "aws_autoscaling_group ignored-literal"

	w.setVariables(map[string]any{"first_image": older, "enrolled": true})
	held := w.expectChanges("while the new image is held", append(toNewest, "aws_ssm_parameter running", "aws_ssm_parameter empty")...)
	for _, name := range []string{"running", "empty"} {
		if got := held["aws_ssm_parameter "+name].text("insecure_value"); got != older {
			t.Errorf("the pin of the %s group would start on %s, want %s", name, got, older)
		}
	}
	w.setVariables(map[string]any{"first_image": older})

	w.carryOut("refresh", newer)
	w.expectChanges("after a rollout", toVersionOne)

	w.carryOut("rollback", older)
	undone := w.expectChanges("after a rollback", append(toNewest, toVersionOne)...)
	if got := undone["aws_launch_template data-latest"].text("image_id"); got != newer {
		t.Errorf("an apply after the rollback would give a data source's group %s, want %s", got, newer)
	}
}

func (w *twins) scenario(older, newer string) *scenario.Scenario {
	start := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	s := &scenario.Scenario{
		Start: start, RunFor: 24 * time.Hour, Groups: map[string]scenario.Group{}, Parameters: map[string]string{},
		Images: map[string]scenario.Image{older: {Name: "shop-1"}, newer: {Name: "shop-2", Created: start}},
		Policies: map[string]scenario.JSON{"prod": `{"select": {"tags": {"team": "shop"}}, "image": {"owners": ["self"], "name": "shop-*"},
			"edit_launch_templates": true, "max_parallel": 30}`},
	}
	for name, made := range w.groups {
		group := scenario.Group{Instance: scenario.Instance{Image: older, Tags: map[string]string{"team": "shop"}}}
		group.Version = cmp.Or(map[string]string{"latest": fleet.LatestVersion, "default": fleet.DefaultVersion}[made.Style], "1")
		if made.Style == "mixed" {
			group.Overrides = []scenario.Override{{InstanceType: "m5.large"}}
		}
		if made.Pin != "" {
			template, err := w.moto.LaunchTemplate(w.t.Context(), made.Template)
			check(w.t, err)
			group.TemplateTags, s.Parameters[made.Pin] = template.Tags, older
		}
		s.Groups[name] = group
	}
	return s
}

// carryOut has amiroll serve a request for all groups, and requires moto's to end on the image, with all else as it was.
func (w *twins) carryOut(action, image string) {
	w.t.Helper()
	w.simulated.RunFor(10 * time.Minute)
	_, err := w.simulated.Request(`{"action": "` + action + `", "all": true, "reason": "test"}`)
	check(w.t, err)
	w.simulated.RunFor(time.Hour)
	if violations := w.simulated.Report().Violations; len(violations) > 0 {
		w.t.Fatalf("the %s went wrong: %v", action, violations)
	}
	calls := sim.Facts[*sim.Call](w.simulated.World.Journal)
	for _, call := range calls[w.replayed:] {
		if call.Principal == account.Roller && call.Err == nil {
			check(w.t, w.repeat(w.t.Context(), call.Input))
		}
	}
	w.replayed = len(calls)
	for name, made := range w.groups {
		source := w.sourceOf(made)
		used, err := w.moto.LaunchTemplateVersion(w.t.Context(), source.TemplateID, source.Version)
		check(w.t, err)
		first, err := w.moto.LaunchTemplateVersion(w.t.Context(), source.TemplateID, "1")
		check(w.t, err)
		if used.Image != image || used.Settings != first.Settings {
			w.t.Errorf("after the %s, %s launches %s; its other settings are as they were: %t", action, name, used.Image, used.Settings == first.Settings)
		}
	}
}

func (w *twins) sourceOf(made plainGroup) fleet.SourceRef {
	groups, err := w.moto.GroupsNamed(w.t.Context(), []string{made.Name})
	check(w.t, err)
	return groups[0].Sources[0]
}

func (w *twins) repeat(ctx context.Context, input any) error {
	twinOf := func(template *string) plainGroup { return w.groups[w.simulated.Compute.Template(*template).Name] }
	switch in := input.(type) {
	case *ssm.PutParameterInput:
		return w.moto.PutParameter(ctx, *in.Name, *in.Value)
	case *ec2.CreateLaunchTemplateVersionInput:
		return w.moto.AddVersion(ctx, fleet.SourceRef{TemplateID: twinOf(in.LaunchTemplateId).Template, Version: *in.SourceVersion}, *in.LaunchTemplateData.ImageId, *in.ClientToken)
	case *ec2.ModifyLaunchTemplateInput:
		id := twinOf(in.LaunchTemplateId).Template
		template, err := w.moto.LaunchTemplate(ctx, id)
		return cmp.Or(err, w.moto.SetDefaultVersion(ctx, fleet.SourceRef{TemplateID: id, Version: template.Default}, *in.DefaultVersion))
	case *autoscaling.UpdateAutoScalingGroupInput:
		made, named := w.groups[*in.AutoScalingGroupName], in.LaunchTemplate
		if in.MixedInstancesPolicy != nil {
			named = in.MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification
		}
		return w.moto.Repoint(ctx, made.Name, []fleet.Repoint{{From: w.sourceOf(made), Version: *named.Version}})
	}
	return nil
}

// expectChanges requires the next plan to change just these, each given by its type and its group's key.
func (w *twins) expectChanges(when string, want ...string) map[string]resource {
	w.t.Helper()
	changed := map[string]resource{}
	for _, r := range w.plan() {
		if key, _ := r.Index.(string); !slices.Equal(r.Change.Actions, []string{"no-op"}) {
			_, inModule, _ := strings.Cut(strings.TrimSuffix(r.Module, `"]`), `["`)
			changed[r.Type+" "+cmp.Or(key, inModule)] = r
		}
	}
	if got := slices.Sorted(maps.Keys(changed)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.t.Errorf("%s, the plan changes\n%q, want\n%q\n%s", when, got, slices.Sorted(slices.Values(want)), w.terraform("show", "saved"))
	}
	return changed
}

// inheriting fills a gap in moto, whose new versions take nothing from their source. As in EC2, snapshot ids are not inherited.
func inheriting(config aws.Config) aws.Config {
	plain := ec2.NewFromConfig(config)
	inherit := func(ctx context.Context, in *ec2.CreateLaunchTemplateVersionInput) error {
		source, err := plain.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: in.LaunchTemplateId, Versions: []string{*in.SourceVersion}})
		if err != nil {
			return err
		}
		var data types.RequestLaunchTemplateData
		text, _ := json.Marshal(source.LaunchTemplateVersions[0].LaunchTemplateData) // The SDK's types are plain data.
		if err := json.Unmarshal(text, &data); err != nil {
			return err
		}
		for _, mapping := range data.BlockDeviceMappings {
			mapping.Ebs.SnapshotId = nil
		}
		if given := in.LaunchTemplateData.BlockDeviceMappings; given != nil {
			data.BlockDeviceMappings = given
		}
		data.ImageId, in.LaunchTemplateData = in.LaunchTemplateData.ImageId, &data
		return nil
	}
	config.APIOptions = append(config.APIOptions, func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Inherit", func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			if version, adds := in.Parameters.(*ec2.CreateLaunchTemplateVersionInput); adds {
				if err := inherit(ctx, version); err != nil {
					return middleware.InitializeOutput{}, middleware.Metadata{}, err
				}
			}
			return next.HandleInitialize(ctx, in)
		}), middleware.Before)
	})
	return config
}
