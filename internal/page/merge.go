package page

import (
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// Source is the install that a part of a page is from.
type Source struct {
	// Install describes it, for the title. Name tells it from the page's others, and is empty where there are none.
	Install, Name string
	// Flags take a command there.
	Flags []string
	// Unreached is why it gave no answer.
	Unreached error
}

// own keeps apart the workloads and policies that several installs have one name for.
func (s Source) own(name string) string {
	if name == "" || s.Name == "" {
		return name
	}
	return name + " (" + s.Name + ")"
}

func (s Source) says(text string) string { return wording.Join(": ", s.Name, text) }

func (s Source) aim(remedy string) string { return wording.WithFlags(remedy, s.Flags...) }

func titleOf(sources []Source) string {
	if len(sources) == 1 {
		return "install " + sources[0].Install
	}
	return wording.Count(len(sources), "install")
}

// installNotices list several installs, and put first those that the rest of the page lacks.
func installNotices(sources []Source) (notices []notice) {
	var reached []string
	for _, source := range sources {
		if source.Unreached != nil {
			notices = append(notices, notice{Tone: Bad, Label: "not reached", Reason: source.Name + " is missing from this page:", Remedy: source.Unreached.Error()})
		} else if len(sources) > 1 {
			reached = append(reached, source.Name+" ("+source.Install+")")
		}
	}
	if len(reached) > 0 {
		notices = append(notices, notice{Tone: Plain, Label: "installs", Reason: wording.Join("; ", reached...)})
	}
	return notices
}

// merge makes one fleet of several installs'. It changes none of them.
func merge(lives []Live) (all api.Status, history []api.Entry) {
	all = api.Status{Calendars: map[string]api.Calendar{}, Verdicts: map[string][]fleet.Verdict{}}
	var versions []string
	for _, live := range lives {
		status := live.Status
		all.Now, all.Stale, versions = fleet.Later(all.Now, status.Now), all.Stale || status.Stale, append(versions, status.Version)
		for _, w := range status.Workloads {
			w.Name, w.Policy, w.Remedy, w.Warnings = live.own(w.Name), live.own(w.Policy), live.aim(w.Remedy), slices.Clone(w.Warnings)
			for i, warning := range w.Warnings {
				w.Warnings[i].Remedy = live.aim(warning.Remedy)
			}
			all.Workloads = append(all.Workloads, w)
		}
		for name, calendar := range status.Calendars {
			all.Calendars[live.own(name)] = calendar
		}
		for name, verdicts := range status.Verdicts {
			verdicts = slices.Clone(verdicts)
			for i, verdict := range verdicts {
				verdicts[i].Remedy = live.aim(verdict.Remedy)
			}
			all.Verdicts[live.own(name)] = verdicts
		}
		live.addNotices(&all)
		for _, entry := range live.History {
			entry.Workload, entry.Policy, entry.Remedy = live.own(entry.Workload), live.own(entry.Policy), live.aim(entry.Remedy)
			if entry.Kind == api.EventRequest && live.Name != "" {
				entry.Reason += " in " + live.Name
			}
			history = append(history, entry)
		}
	}
	slices.Sort(versions)
	all.Version = wording.Join(", ", slices.Compact(versions)...)
	return all, history
}

func (l Live) addNotices(all *api.Status) {
	for _, problem := range l.Status.Problems {
		all.Problems = append(all.Problems, fleet.Problem{Code: problem.Code, Reason: l.says(problem.Reason), Remedy: l.aim(problem.Remedy)})
	}
	for _, found := range l.Status.Stranded {
		found.Name, found.Remedy = l.own(found.Name), l.aim(found.Remedy)
		all.Stranded = append(all.Stranded, found)
	}
	for _, quarantine := range l.Status.Quarantines {
		quarantine.Reason, quarantine.Remedy = l.says(quarantine.Reason), l.aim(quarantine.Remedy)
		all.Quarantines = append(all.Quarantines, quarantine)
	}
	for _, pause := range l.Status.Pauses {
		pause.Reason = l.says(pause.Reason)
		all.Pauses = append(all.Pauses, pause)
	}
	for _, bypass := range l.Status.Bypasses {
		bypass.Reason = l.says(bypass.Reason)
		all.Bypasses = append(all.Bypasses, bypass)
	}
}
