package check

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/policy"
)

// currency is promise 5: "current" means that the instances, warm pool included, run the alias's present image,
// and nothing shows that new ones would fail.
type currency struct {
	*replay
	report reporter
}

func checkCurrent(r *replay, report reporter) checker {
	c, launches := currency{r, report}, newRefusals(r, report)
	return together(checkLaunchable(r, report), checker{
		fact: func(fact any) {
			launches.take(fact)
			if end, ok := fact.(ending); ok && end.event == finished && end.rollout == end.workload.rollout {
				c.calledFinished(end)
			}
		},
		state: func(told *status) {
			launches.demandBlocked(told)
			for _, said := range told.Workloads {
				if w := r.workloads[said.Name]; w != nil && said.Phase == "current" && !r.rulesChanged(w, r.noticed()) {
					c.calledCurrent(w, said)
				}
			}
		},
	})
}

func (c currency) calledCurrent(w *workload, said standing) {
	// To say that it has only lately become current is to claim to have looked since.
	looked := latest(c.noticed(), said.Since.Add(-Grace))
	for _, g := range w.groups {
		if len(c.rulesOf(g, c.now)) == 0 {
			continue
		}
		behind := func(image string) bool { return !c.named(g, image, c.noticed()) && !c.newestButDeprecated(g, image) }
		if stray := g.find(func(i *instance) bool { return i.launched.Before(looked) && behind(i.image) }); stray != nil {
			c.report("%s: amiroll calls it current, but %s runs %s, which its alias does not name", g.Label(), stray.id, stray.image)
		} else if at := slices.IndexFunc(g.images, behind); at >= 0 && g.aimed.Before(c.noticed()) {
			c.report("%s: amiroll calls it current, but it launches %s, which its alias does not name", g.Label(), g.images[at])
		}
	}
}

func (c currency) calledFinished(end ending) {
	w, ro, target := end.workload, end.rollout, line(end.message, "To")
	for image := range ro.to {
		if !strings.Contains(target, image) && !ro.before[image] {
			c.report("%s: amiroll calls a rollout to %s finished, but says that it went to %s", w.name, image, target)
		}
	}
	for _, g := range w.groups {
		// A rollout may move only one of a stack's aliases.
		if !ro.aimsAt(g) && slices.ContainsFunc(w.groups, ro.aimsAt) || len(c.rulesOf(g, c.now)) == 0 {
			continue
		}
		stray := g.find(func(i *instance) bool { return i.launched.Before(ro.began) && !strings.Contains(target, i.image) })
		if stray != nil && (!c.passedBy(stray, ro) || !strings.Contains(end.message, "leaves alone")) {
			c.report("%s: amiroll calls the rollout to %s finished, but %s runs %s", g.Label(), target, stray.id, stray.image)
		}
	}
}

// passedBy reports whether an instance was protected or in standby, under a policy that tells refreshes to pass those by.
func (r *replay) passedBy(i *instance, ro *rollout) bool {
	w := ro.workload
	return (w.had(ro.began, r.now, nil, kept) || r.account.Compute.Instance(i.id).Protected) &&
		slices.ContainsFunc(r.rulesFor(w, ro.began), func(rules *policy.Policy) bool {
			return rules.Refresh.Protected == "ignore" || rules.Refresh.Standby == "ignore"
		})
}

// onlyOn reports whether a group launches the image, and runs no other.
func (g *group) onlyOn(image string) bool {
	return slices.Equal(g.images, []string{image}) && g.find(func(i *instance) bool { return i.image != image }) == nil
}
