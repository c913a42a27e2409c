package operate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
)

// addSelector lets a command pick workloads by its arguments and by flags.
func addSelector(command *cobra.Command, where *installs, r *api.Request) {
	flags := command.Flags()
	flags.StringSliceVar(&r.Stacks, "stack", nil, "pick this root `stack`; repeat it, or use commas")
	flags.StringSliceVar(&r.Groups, "group", nil, "pick the workload that this Auto Scaling `group` is in")
	flags.StringSliceVar(&r.Policies, "policy", nil, "only workloads of this `policy`")
	flags.StringSliceVar(&r.Aliases, "alias", nil, "only workloads that follow this `alias`")
	flags.BoolVar(&r.All, "all", false, "pick every workload")
	command.ValidArgsFunction = where.completion(eachWorkload(workloadName))
	for flag, names := range map[string]func(rollout.Status) []string{
		"stack": stackName, "group": groupNames, "policy": policyName, "alias": aliasNames,
	} {
		// This fails only for a flag that does not exist.
		_ = command.RegisterFlagCompletionFunc(flag, where.completion(eachWorkload(names)))
	}
}

// refuseEmptyFlags stops a script's unset variable from widening a selector or dropping an image.
func refuseEmptyFlags(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if value := strings.TrimSpace(flag.Value.String()); value == "" || value == "[]" {
			err = term.BadInput("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

func eachWorkload(names func(rollout.Status) []string) func(api.Status) []string {
	return func(status api.Status) (all []string) {
		for _, workload := range status.Workloads {
			all = append(all, names(workload)...)
		}
		return all
	}
}

func workloadName(w rollout.Status) []string { return []string{w.Name} }

func stackName(w rollout.Status) []string { return []string{w.Stack} }

func policyName(w rollout.Status) []string { return []string{w.Policy} }

func groupNames(w rollout.Status) (names []string) {
	for _, group := range w.Groups {
		names = append(names, group.Name)
	}
	return names
}

func aliasNames(w rollout.Status) (names []string) {
	for _, image := range w.Images {
		names = append(names, image.Alias)
	}
	return names
}

func imageNames(status api.Status) (images []string) {
	for _, quarantine := range status.Quarantines {
		images = append(images, quarantine.Image)
	}
	for _, workload := range status.Workloads {
		for _, image := range workload.Images {
			images = append(images, image.Present, image.LastGood, image.Previous)
		}
	}
	return images
}

// completion offers names from the installs' status, and nothing if that takes long.
func (i *installs) completion(names func(api.Status) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), 5*time.Second)
		defer cancel()
		var known []string
		results, _ := gather(ctx, i, api.Request{Action: api.ActionStatus}, readStatus)
		for _, result := range results {
			known = append(known, names(result.Answer)...)
		}
		offered := slices.DeleteFunc(known, func(name string) bool {
			return name == "" || name != term.Safe(name) || !strings.HasPrefix(name, typed) || slices.Contains(given, name)
		})
		return slices.Compact(slices.Sorted(slices.Values(offered))), cobra.ShellCompDirectiveNoFileComp
	}
}
