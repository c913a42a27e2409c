package operate

import (
	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
)

func refreshCommand(env *term.Env) *cobra.Command {
	c := newChange(env, &cobra.Command{
		Use:   "refresh [WORKLOAD]...",
		Short: "Roll now, without waiting for a window",
		Long: `Roll workloads now: past windows, freezes, the minimum image age and waves, and in place of a rollout
that is running. It never goes past the gate, the change-set check, a quarantine or a pause.
A request that cannot start within an hour expires.`,
		Example: `  amiroll refresh web --reason CVE-2027-0001 --wait
  amiroll refresh web --reason CVE-2027-0001 --wait-for replaced
  amiroll refresh --alias /golden/web --max-parallel 20 --reason CVE-2027-0001 --id cve-2027-0001
  amiroll refresh --all --image ami-0123456789abcdef0 --dry-run`,
	}).ofWorkloads().ordered()
	c.addMoveFlags("roll to this `AMI`, which holds until the alias next moves (default: the alias's image)")
	c.Flags().BoolVar(&c.request.Force, "force", false, "also replace instances that run the image already")
	return c.Command
}

func rollbackCommand(env *term.Env) *cobra.Command {
	c := newChange(env, &cobra.Command{
		Use:   "rollback [WORKLOAD]...",
		Short: "Return to the previous image",
		Long: `Return workloads to their previous image, during a rollout or after it, and bar the image that they leave.
They stay there until the alias moves, or a refresh.`,
		Example: `  amiroll rollback web --reason "5xx since the rollout" --wait
  amiroll rollback --all --image ami-0123456789abcdef0 --reason "kernel panics under load"`,
	}).ofWorkloads().ordered()
	c.addMoveFlags("the `AMI` to leave: only workloads that moved to it are touched")
	return c.Command
}

func (c *change) addMoveFlags(usage string) {
	c.Flags().StringVar(&c.request.Image, "image", "", usage)
	c.Flags().IntVar(&c.request.MaxParallel, "max-parallel", 0, "move this `number` of workloads at once (default: each policy's own)")
	c.Flags().IntVar(&c.request.Limit, "limit", 0, "with --dry-run, try out this `number` of workloads, up to 250 (default 25)")
	// This fails only for a flag that does not exist.
	_ = c.RegisterFlagCompletionFunc("image", c.where.completion(imageNames))
}

func cancelCommand(env *term.Env) *cobra.Command {
	return newChange(env, &cobra.Command{
		Use:   "cancel [WORKLOAD]...",
		Short: "Stop a rollout where it stands",
		Long: `Stop amiroll's rollout where it stands; it goes on in the next window. Instances already replaced stay:
to undo them, use rollback. A rollback is not cancelled.`,
		Example: `  amiroll cancel web --reason "traffic peak" --wait`,
	}).ofWorkloads().ordered().Command
}

func pauseCommand(env *term.Env) *cobra.Command {
	c := newChange(env, &cobra.Command{
		Use:     "pause [WORKLOAD]...",
		Short:   "Let no rollout start",
		Long:    "Let no rollout start, not even on request, until resume or the end of --for.\nRunning rollouts, rollbacks and the gate go on.",
		Example: "  amiroll pause --all --reason \"incident 4711\"\n  amiroll pause --policy prod --for 2h --reason launch",
	}).ofWorkloads()
	c.Flags().StringVar(&c.request.For, "for", "", "end by itself after this `duration`, such as 2h or 3d (default: until resume)")
	return c.Command
}

func resumeCommand(env *term.Env) *cobra.Command {
	return newChange(env, &cobra.Command{
		Use:     "resume [WORKLOAD]...",
		Short:   "End a pause",
		Long:    "End a pause, for all that it covers or for some of it. If a window is open, rollouts start at once.",
		Example: "  amiroll resume --all --reason \"incident closed\"\n  amiroll resume web --reason \"needs the patch\"",
	}).ofWorkloads().Command
}

func quarantineCommand(env *term.Env) *cobra.Command {
	return newChange(env, &cobra.Command{
		Use:     "quarantine IMAGE",
		Short:   "Keep an image from every workload",
		Long:    "Keep an image from every workload, until it is released. To take it off those that run it now, use rollback --all --image.",
		Example: `  amiroll quarantine ami-0123456789abcdef0 --reason "kernel panics under load"`,
	}).ofImage().Command
}

func releaseCommand(env *term.Env) *cobra.Command {
	return newChange(env, &cobra.Command{
		Use:   "release IMAGE",
		Short: "Lift an image's quarantine and bars",
		Long: `Forgive an image: its quarantine ends, and workloads that it failed on may take it again in their next window.
One that a person rolled back stays until the alias moves, or a refresh.`,
		Example: `  amiroll release ami-0123456789abcdef0 --reason "the package mirror was down"`,
	}).ofImage().Command
}

func bypassCommand(env *term.Env) *cobra.Command {
	c := newChange(env, &cobra.Command{
		Use:   "bypass [WORKLOAD]...",
		Short: "Make the gate admit everything, for a time",
		Long: `Make the gate admit every new instance unchecked, for at most 24h. It is for when the check itself
keeps a group from scaling, as in an outage of Systems Manager.`,
		Example: "  amiroll bypass --all --for 2h --reason \"SSM outage\"\n  amiroll bypass --all --end --reason \"SSM is back\"",
	}).ofWorkloads()
	c.Flags().StringVar(&c.request.For, "for", "", "how long: a `duration` from 1m to 24h")
	c.Flags().BoolVar(&c.request.End, "end", false, "end a bypass early")
	c.MarkFlagsOneRequired("for", "end")
	return c.Command
}

func detachCommand(env *term.Env) *cobra.Command {
	c := newChange(env, &cobra.Command{
		Use:   "detach",
		Short: "Take amiroll's hooks off every group, before removing it",
		Long: `Take the hooks that amiroll attached off every group, and start no more rollouts. It refuses during a rollout,
and while a group declares a hook that would abandon its launches without the gate.
terraform destroy does this by itself; --dry-run says beforehand whether it can.`,
		Example: "  amiroll detach --dry-run\n  amiroll detach --reason \"moving accounts\"\n  amiroll detach --undo --reason \"staying after all\"",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	})
	c.Flags().BoolVar(&c.request.Undo, "undo", false, "put a detached install back in service")
	return c.Command
}
