package account

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// seed creates what exists before the start.
func (a *Account) seed() error {
	s := a.Scenario
	a.seedImages()
	a.seedParameters()
	// What already runs may use images that the scenario does not list.
	a.Compute.DefaultImages, a.Compute.HoldsImage = true, a.assumeImageType
	for _, name := range scenario.Names(s.Stacks) {
		if _, err := a.Stacks.Seed(a.stackSpec(name, s.Stacks[name])); err != nil && a.options.LeftOut != nil {
			a.options.LeftOut(name, "", plainly(err))
		} else if err != nil {
			return s.Mistake("stacks."+name, "cannot be created from %s: %s", cmp.Or(s.Stacks[name].Template.Path, "its template"), plainly(err))
		}
	}
	for _, name := range ownersFirst(s.Groups) {
		if err := a.seedGroup(name, s.Groups[name]); err != nil && a.options.LeftOut != nil {
			a.options.LeftOut("", name, plainly(err))
		} else if err != nil {
			return s.Mistake("groups."+name, "cannot be created: %s", plainly(err))
		}
	}
	for _, name := range scenario.Names(s.Instances) {
		if _, err := a.Compute.SeedInstance(loneData(name, s.Instances[name])); err != nil {
			return s.Mistake("instances."+name, "cannot be launched: %s", plainly(err))
		}
	}
	a.Compute.DefaultImages, a.Compute.HoldsImage = false, a.Parameters.HoldsImage
	a.Compute.ResetTallies()
	for _, id := range scenario.Names(s.Images) {
		// Only now, since an image may have been withdrawn after its instances were launched.
		if state := s.Images[id].State; state != "" {
			if err := a.Compute.SetImageState(id, state); err != nil {
				return s.Mistake("images."+id+".state", "%s", plainly(err))
			}
		}
	}
	a.Commands.Documents[a.options.Prefix+"-probe"] = false
	for _, name := range scenario.Names(s.Policies) {
		a.Parameters.Set(fleet.PolicyPath+name, scenario.Deployed(s.Policies[name]), "")
	}
	return nil
}

// plainly drops the SDK's framing from a service's refusal.
func plainly(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorMessage()
	}
	return err.Error()
}

func (a *Account) seedImages() {
	for _, id := range scenario.Names(a.Scenario.Images) {
		image := a.Scenario.Images[id]
		a.Compute.AddImage(compute.Image{
			Owner: cmp.Or(image.Owner, sim.Account), Tags: image.Tags,
			ID: id, Name: image.Name, Architecture: image.Architecture, BootMode: image.BootMode,
			RootDevice: image.RootDevice, RootSize: image.RootSize, Created: image.Created, Deprecated: image.Deprecated,
			Windows: image.Windows, Disallowed: image.Disallowed, Boot: compute.Boot(image.Boot), BootTime: image.BootTime,
			SupportedTypes: image.SupportedTypes, UnsupportedTypes: image.UnsupportedTypes,
			NeverJoins: isFalse(image.Joins), JoinsAfter: image.JoinsAfter,
			DiesAtLaunch: isFalse(image.Launches), NeverServes: isFalse(image.Serves), ServesAfter: image.ServesAfter, ServesFor: image.ServesFor,
			AwaitsService: isFalse(image.ServesHeld),
		})
	}
}

// isFalse reads a key that is true by default.
func isFalse(given *bool) bool { return given != nil && !*given }

func (a *Account) seedParameters() {
	a.dataTypes = map[string]string{}
	for _, group := range a.Scenario.Groups {
		if name, resolved := strings.CutPrefix(group.Image, "resolve:ssm:"); resolved && !strings.HasPrefix(name, "/aws/service/") {
			a.dataTypes[name] = params.ImageType
		}
	}
	maps.Copy(a.dataTypes, a.Scenario.DataTypes)
	for _, name := range scenario.Names(a.Scenario.Parameters) {
		a.Parameters.Set(name, a.Scenario.Parameters[name], a.dataTypes[name])
	}
}

// assumeImageType gives a parameter that existing launch templates read the type that they need, unless the scenario says otherwise.
func (a *Account) assumeImageType(name string) bool {
	if a.dataTypes[name] == "" && !a.Parameters.HoldsImage(name) {
		a.dataTypes[name] = params.ImageType
		a.Parameters.Retype(name, params.ImageType)
	}
	return a.Parameters.HoldsImage(name)
}

func (a *Account) stackSpec(name string, stack scenario.Stack) stacks.Spec {
	if len(stack.FailsOn) > 0 {
		a.failsOn[name] = stack.FailsOn
	}
	nested := map[string]string{}
	for key, file := range stack.Nested {
		nested[key] = file.Text
	}
	return stacks.Spec{
		Name: name, Template: stack.Template.Text, Templates: nested,
		Parameters: maps.Clone(stack.Parameters), Tags: maps.Clone(stack.Tags), Role: stack.Role, BootNeeds: stack.BootNeeds,
	}
}

func launchData(instance scenario.Instance) compute.LaunchData {
	return compute.LaunchData{
		Image: instance.Image, InstanceType: cmp.Or(instance.InstanceType, "t3.small"), UserData: instance.UserData.Text,
		Profile: instance.Profile, Volumes: instance.Volumes, Network: compute.Network{Interface: instance.Interface, Address: instance.Address},
	}
}

func loneData(name string, instance scenario.Instance) compute.LaunchData {
	data := launchData(instance)
	data.Tags = map[string]string{"Name": name}
	maps.Copy(data.Tags, instance.Tags)
	return data
}

func (a *Account) hook(hook scenario.Hook) compute.Hook {
	made := compute.Hook{
		Name: hook.Name, Terminating: hook.Terminating, DefaultResult: hook.DefaultResult, Timeout: hook.Timeout, AnswerAfter: hook.AnswerAfter,
	}
	if hook.Direct {
		made.Target = a.Queue.ARN
	}
	return made
}

func (a *Account) seedGroup(name string, group scenario.Group) error {
	launch, err := a.launchFor(name, group)
	if err != nil {
		return err
	}
	least, desired, most := group.Capacity()
	spec := compute.GroupSpec{
		Name: name, Capacity: fleet.Capacity{Min: least, Desired: desired, Max: most}, Tags: maps.Clone(group.Tags),
		Launch:   launch,
		Operator: group.Operator, ProtectNew: group.ProtectNew, Suspended: append([]string(nil), group.Suspended...),
	}
	spec.LoadBalancers, spec.HeedsBalancers, spec.Grace = group.LoadBalancers, group.HealthCheck == "ELB", group.Grace
	for _, target := range group.TargetGroups {
		if !strings.HasPrefix(target, "arn:") {
			target = compute.TargetGroupARN(target)
		}
		spec.TargetGroups = append(spec.TargetGroups, target)
	}
	for _, hook := range group.Hooks {
		spec.Hooks = append(spec.Hooks, a.hook(hook))
	}
	if own := group.Maintenance; own != nil {
		spec.Maintenance = &compute.Healthy{Min: own.MinHealthy, Max: cmp.Or(own.MaxHealthy, 100)}
	}
	if spec.Cluster = group.Cluster; group.Provider != nil {
		given := group.Provider
		a.Compute.SetProvider(&spec, &compute.CapacityProvider{Name: name, Drains: !isFalse(given.Draining), Protects: given.Protection, Scales: given.Protection})
		spec.ProtectNew = spec.ProtectNew || given.Protection
	}
	if pool := group.WarmPool; pool != nil {
		spec.WarmPool = &compute.WarmPool{Min: pool.Min, MaxPrepared: pool.MaxPrepared, State: cmp.Or(pool.State, "Stopped")}
	}
	if len(group.FailsOn) > 0 {
		a.failsOn[name] = group.FailsOn
	}
	seeded, err := a.Compute.SeedGroup(spec)
	if err != nil {
		return err
	}
	if group.Protected > 0 {
		a.setProtected(seeded, group.Protected)
	}
	a.setStandby(seeded, group.Standby)
	return nil
}
