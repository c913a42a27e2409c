package control

import (
	"context"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// oldImages gives, for each image that the aliases have moved on from, the alias. Their histories begin
// at the install, so what their followers ran before counts too.
func oldImages(state *store.State, aliases []string) map[string]string {
	old := map[string]string{}
	var present []string
	for _, record := range state.Records() {
		for _, ref := range record.ImageRefs {
			if slices.Contains(aliases, ref.Alias) {
				old[ref.Good], old[ref.Previous] = ref.Alias, ref.Alias
			}
		}
	}
	for _, alias := range aliases {
		if history := state.Aliases[alias]; history != nil {
			for _, sighting := range history.Value.Sightings {
				old[sighting.Image] = alias
			}
			present = append(present, history.Value.Present)
		}
	}
	for _, image := range append(present, "") {
		delete(old, image)
	}
	return old
}

// strandedBy finds the workloads that run an old image of a request's aliases, and that selecting by alias misses.
func strandedBy(r api.Request, state *store.State) (stranded []api.Stranded) {
	old, known := oldImages(state, r.Aliases), recordedWorkloads(state)
	rest, named := r.Selector, known.selectorOf(r.Workloads)
	rest.Stacks, rest.Groups = slices.Concat(rest.Stacks, named.Stacks), slices.Concat(rest.Groups, named.Groups)
	rest.Aliases = nil
	rest.All = rest.Empty()
	for _, record := range state.Records() {
		runs := slices.IndexFunc(record.Running, func(image rollout.RunningImage) bool { return old[image.ID] != "" })
		follows := slices.ContainsFunc(record.Subject.Aliases, func(alias string) bool { return slices.Contains(r.Aliases, alias) })
		if runs < 0 || follows || !record.Left.IsZero() || !rest.Matches(known.subjects[record.Name]) {
			continue
		}
		image := record.Running[runs]
		found := api.Stranded{
			Name: record.Name, Policy: record.Subject.Policy, Alias: old[image.ID], Image: image.ID, ImageName: image.Name,
			Reason: record.Why.Reason, Remedy: record.Why.Remedy,
		}
		if len(record.ImageRefs) > 0 && len(record.Subject.Aliases) > 0 {
			found.Reason = "it follows " + strings.Join(record.Subject.Aliases, ", ")
			found.Remedy = "To move it too, run " + record.Command("refresh", "--image", "AMI") + "."
		}
		stranded = append(stranded, found)
	}
	shortenNotes(stranded, func(s *api.Stranded) *string { return &s.Reason })
	shortenNotes(stranded, func(s *api.Stranded) *string { return &s.Remedy })
	return stranded
}

// noteStranded also looks at the groups in no policy: whoever refreshes by alias wants its old image gone.
func (h *Handler) noteStranded(ctx context.Context, p *proposal, live liveFleet) {
	r := p.Request
	if len(r.Aliases) == 0 {
		return
	}
	p.stranded = strandedBy(r, live.State)
	if len(r.Policies)+len(r.Stacks)+len(r.Groups)+len(r.Workloads) == 0 {
		running, err := h.runningImages(ctx, live.survey.Unselected)
		if err != nil {
			p.warnings = append(p.warnings, "what the groups in no policy run cannot be read: "+err.Error())
		}
		old := oldImages(live.State, r.Aliases)
		for _, name := range live.survey.Unselected {
			if runs := slices.IndexFunc(running[name], func(image string) bool { return old[image] != "" }); runs >= 0 {
				image := running[name][runs]
				p.stranded = append(p.stranded, api.Stranded{
					Name: name, Alias: old[image], Image: image, ImageName: live.Image(image).Name,
					Reason: "it is in no policy", Remedy: "Add it to a policy's select.",
				})
			}
		}
	}
}
