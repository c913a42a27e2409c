package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

func (e entry) order() directive.Order {
	r := e.Request
	return directive.Order{Origin: e.Origin, Action: r.Action, Workloads: e.Workloads, Aliases: r.Aliases, Image: r.Image, Force: r.Force, MaxParallel: r.MaxParallel}
}

func (h *Handler) storeOrder(ctx context.Context, accepted entry) error {
	return h.table.AddOrder(ctx, accepted.order())
}

// pickSome is for an order, which must have a workload to go to.
func (p *proposal) pickSome(known knownWorkloads) error {
	picked, err := known.pick(p.Request)
	if err == nil && len(picked.names) == 0 {
		err = api.Invalid("the selector matches no workload: `amiroll doctor` says what each policy selects")
	}
	p.Workloads, p.warnings = picked.names, append(p.warnings, known.unmatchable(p.Request)...)
	return err
}

// prepareRefresh reads the account, so that it also finds a workload that the roller has not yet seen.
func (h *Handler) prepareRefresh(ctx context.Context, p *proposal) error {
	live, err := h.surveyFleet(ctx)
	if err != nil {
		return err
	}
	if live.Overrides.Retired {
		return api.Refused("%s. %s", detachedProblem.Reason, detachedProblem.Remedy)
	}
	if err := p.pickSome(live.known); err != nil {
		return err
	}
	if p.Request.Image != "" {
		if err := h.checkImage(ctx, p, live); err != nil {
			return err
		}
	}
	p.Summary = fmt.Sprintf("refresh %s to %s", wording.Count(len(p.Workloads), "workload"), cmp.Or(p.Request.Image, "the alias's present image"))
	if p.Request.Force {
		p.Summary += ", replacing current instances too"
	}
	p.effects = live.known.effects(p.Workloads, live.knownObstacle)
	h.noteStranded(ctx, p, live)
	schedule, err := h.table.Schedule(ctx)
	if err != nil {
		return fmt.Errorf("reading the roller's schedule: %w", err)
	}
	h.warnOfStaleRoller(p, schedule)
	if p.Request.DryRun {
		return p.dryRun(ctx, live)
	}
	return nil
}

// knownObstacle says what is already known to be in a refresh's way.
func (live liveFleet) knownObstacle(name string) string {
	subject := live.known.subjects[name]
	if live.Policies.Policies[subject.Policy].Observe {
		return "it will refuse: its policy only observes"
	}
	if pause, paused := live.Overrides.Paused(subject); paused {
		return "it is paused (" + pause.Reason + "): the request expires unless it is resumed within an hour"
	}
	if record := live.Record(name); record != nil && (record.Phase == rollout.Blocked || record.Phase == rollout.Failed) {
		return fmt.Sprintf("it is %s: %s", record.Phase, record.Why.Reason)
	}
	return ""
}

func (h *Handler) warnOfStaleRoller(p *proposal, schedule store.Schedule) {
	if silence := h.staleRoller(schedule, h.clock.Now()); silence != nil {
		p.warnings = append(p.warnings, silence.Reason+". The request expires if the roller does not see it within an hour.")
	}
}

// pickFromRecords reads the table alone, so that no other service's outage keeps a rollback or a cancel out.
func (h *Handler) pickFromRecords(ctx context.Context, p *proposal) (records, knownWorkloads, error) {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return records{}, knownWorkloads{}, err
	}
	known := recordedWorkloads(kept.State)
	err = p.pickSome(known)
	h.warnOfStaleRoller(p, kept.schedule)
	return kept, known, err
}

func (h *Handler) prepareRollback(ctx context.Context, p *proposal) error {
	kept, known, err := h.pickFromRecords(ctx, p)
	if err != nil {
		return err
	}
	if kept.overrides.Retired {
		return api.Refused("%s. %s", detachedProblem.Reason, detachedProblem.Remedy)
	}
	if err := p.narrowToImage(kept.State); err != nil {
		return err
	}
	p.Summary = fmt.Sprintf("roll %s back from %s", wording.Count(len(p.Workloads), "workload"), cmp.Or(p.Request.Image, "the latest image"))
	p.effects = known.effects(p.Workloads, func(string) string { return "" })
	if !p.Request.DryRun {
		return nil
	}
	live, err := h.surveyFleet(ctx)
	if err == nil {
		err = p.dryRun(ctx, live)
	}
	if err != nil {
		p.warnings = append(p.warnings, "what each workload would do cannot be worked out now: "+err.Error())
	}
	return nil
}

func (h *Handler) prepareCancel(ctx context.Context, p *proposal) error {
	kept, known, err := h.pickFromRecords(ctx, p)
	if err != nil {
		return err
	}
	p.Summary = "cancel the rollouts of " + wording.Count(len(p.Workloads), "workload")
	p.effects = known.effects(p.Workloads, func(name string) string { return cancelNote(&kept.Workloads[name].Value) })
	return nil
}

func cancelNote(record *rollout.Record) string {
	switch ro := record.Rollout; {
	case ro == nil:
		return "no rollout is running; none starts in a window that is open now"
	case ro.Undo != nil:
		return "its rollback goes on: only requests that wait are dropped, and with none it will refuse"
	default:
		return fmt.Sprintf("its rollout to %s stops where it stands (%s)", ro.To, record.Phase)
	}
}

// narrowToImage keeps, of a rollback's workloads, those that moved to the image that it names.
func (p *proposal) narrowToImage(state *store.State) error {
	image := p.Request.Image
	if image == "" {
		return p.narrowToLatestMove(state)
	}
	var moved, stranded []string
	for _, name := range p.Workloads {
		if record := &state.Workloads[name].Value; p.wouldLeave(record, image) {
			moved = append(moved, name)
		} else if runs(record, image) {
			stranded = append(stranded, name)
		}
	}
	if len(stranded) > 0 {
		p.warnings = append(p.warnings, fmt.Sprintf("left on %s, as amiroll knows of no earlier image there: %s. Run %s with the image that you want.",
			image, listed(stranded), wording.Change("refresh", stranded[0], "--image", "AMI")))
	}
	if len(moved) == 0 {
		message := fmt.Sprintf(`no selected workload last moved to %s: on a rollback, "image" is the one to leave. To go to an image, run %s`,
			image, wording.Change("refresh", "WORKLOAD", "--image", image))
		if len(stranded) > 0 {
			message += "; these run it, but have no earlier image: " + listed(stranded)
		}
		return api.Invalid("%s", message)
	}
	p.Workloads = moved
	return nil
}

func runs(record *rollout.Record, image string) bool {
	return slices.ContainsFunc(record.Running, func(running rollout.RunningImage) bool { return running.ID == image })
}

// wouldLeave reports whether the rollback, given the image, would move the workload off it.
func (p *proposal) wouldLeave(record *rollout.Record, image string) bool {
	return len(demand.Reversals(record, directive.Order{Aliases: p.Request.Aliases, Image: image})) > 0
}
