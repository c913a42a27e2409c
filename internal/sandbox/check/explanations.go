package check

import (
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
)

// checkExplanations is promise 10: one odd workload stops only itself, and status gives each wait a reason and a remedy.
func checkExplanations(r *replay, report reporter) checker {
	roller := r.account.Settings(account.Roller).Roller
	return checker{
		fact: func(fact any) {
			if failure, ok := fact.(functions.Failed); ok && failure.Function == roller && r.calmFor(Notice, time.Time{}) {
				report("a whole pass of the roller fails with nothing wrong with AWS: %v", failure.Err)
			}
		},
		state: func(told *status) {
			if told.failure != nil && r.calmFor(0, time.Time{}) {
				report("status gives no answer: %v", told.failure)
			}
			if told.Workloads == nil {
				return
			}
			listed := map[string]bool{}
			for _, said := range told.Workloads {
				listed[said.Name] = true
				switch {
				case said.Phase == "current":
				case said.Reason == "":
					report("%s: it is %s, and status gives no reason", said.Name, said.Phase)
				case said.Remedy == "" && !said.inFlight():
					report("%s: it is %s, and status gives no remedy: %s", said.Name, said.Phase, said.Reason)
				}
			}
			for _, w := range r.order {
				if !listed[w.name] && r.calmFor(Notice, w.created) && len(r.rulesFor(w, r.now)) > 0 && !r.rulesChanged(w, r.noticed()) && !r.waitsOnMissing(w, r.noticed()) {
					report("%s: a policy selects it, and status does not show it", w.name)
				}
			}
		},
	}
}
