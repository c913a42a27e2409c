package scan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/wording"
)

// Group is the verdict on one group.
type Group struct {
	// Place is for the caller that merges several scans to name them by.
	Place   string `json:"install,omitempty"`
	Account string `json:"account"`
	Region  string `json:"region"`
	Name    string `json:"name"`
	// Stack is the root stack that it moves with; nil if there is none.
	Stack *string `json:"stack"`
	// Image is the oldest that it runs, or else the one that it would launch. The age is nil where EC2 does not list it.
	Image        string            `json:"image"`
	ImageName    string            `json:"image_name"`
	ImageAgeDays *int              `json:"image_age_days"`
	Verdict      readiness.Verdict `json:"verdict"`
	Reason       string            `json:"reason"`
	Remedy       string            `json:"remedy"`
}

var worstFirst = []readiness.Verdict{Refused, readiness.Edit, Unknown, readiness.Setting, readiness.Ready}

// Sort puts first the groups that are furthest from rolling, and among those the oldest images. One that is no longer listed counts as the oldest.
func Sort(groups []Group) {
	age := func(g Group) int { return *cmp.Or(g.ImageAgeDays, new(math.MaxInt)) }
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(slices.Index(worstFirst, a.Verdict)-slices.Index(worstFirst, b.Verdict), cmp.Compare(age(b), age(a)), cmp.Compare(a.Name, b.Name))
	})
}

// oldDays is the age past which the summary counts an image.
const oldDays = 90

// Summary is such as "31 of 40 groups can roll today; 12 run images older than 90 days".
func Summary(groups []Group) string {
	var rolls, old, undated, unknown int
	for _, group := range groups {
		if Rolls(group.Verdict) {
			rolls++
		} else if group.Verdict == Unknown {
			unknown++
		}
		if group.ImageAgeDays == nil {
			undated++
		} else if *group.ImageAgeDays > oldDays {
			old++
		}
	}
	runs := "run images"
	if old == 1 {
		runs = "runs an image"
	}
	summary := fmt.Sprintf("%d of %s can roll today; %d %s older than %d days", rolls, wording.Count(len(groups), "group"), old, runs, oldDays)
	if undated > 0 {
		summary += fmt.Sprintf(", and %d of unknown age", undated)
	}
	if unknown > 0 {
		summary += fmt.Sprintf("; %d could not be judged", unknown)
	}
	return summary
}

func (s *scanner) rows(workloads []*Workload, running map[string][]string) []Group {
	byGroup, byName := map[string]*Workload{}, map[string]*Workload{}
	for _, w := range workloads {
		byName[w.Name] = w
		for _, group := range s.groupsOf(w) {
			byGroup[group.Name] = w
		}
	}
	rows := make([]Group, len(s.groups))
	for i, group := range s.groups {
		// A group that has a stack's name is no workload of its own, and that stack's says why.
		w := cmp.Or(byGroup[group.Name], byName[group.Name], s.unplaced())
		why := w.explain(group.Name)
		row := Group{Account: s.Account, Region: s.config.Region, Name: group.Name, Verdict: w.Verdict, Reason: why.Reason, Remedy: why.Remedy}
		if w.Stack != nil && byGroup[group.Name] != nil {
			row.Stack = &w.Name
		} else if name := cmp.Or(s.rootOf(group).Name, group.Tags[fleet.StackNameTag]); name != "" && w.Verdict == Unknown {
			row.Stack = &name
		}
		s.showImage(&row, running[group.Name], w)
		rows[i] = row
	}
	Sort(rows)
	return rows
}

// unplaced stands for the workload of a group that the inventory has left out, as some stack could not be read just then.
func (s *scanner) unplaced() *Workload {
	return &Workload{Verdict: Unknown, problem: cmp.Or(s.snapshot.failure(listResources), fleet.Problem{Reason: "it changed while it was being read", Remedy: "Scan again."})}
}

func (s *scanner) showImage(row *Group, ids []string, w *Workload) {
	if at := slices.IndexFunc(w.Members, func(member fleet.Member) bool { return member.Name == row.Name }); len(ids) == 0 && at >= 0 {
		ids = distinct(imagesOf(fleet.Workload{Members: w.Members[at : at+1]}))
	}
	if len(ids) == 0 {
		return
	}
	row.Image = slices.MinFunc(ids, func(a, b string) int { return s.Images[a].Created.Compare(s.Images[b].Created) })
	if image := s.Images[row.Image]; !image.Created.IsZero() {
		row.ImageName, row.ImageAgeDays = image.Name, new(int(max(s.Now.Sub(image.Created), 0)/(24*time.Hour)))
	}
}

// explain gives the reason for the verdict on one of its groups, and what to do.
func (w *Workload) explain(group string) fleet.Problem {
	switch {
	case w.problem.Exists():
		return w.problem
	case w.Verdict == readiness.Edit:
		return w.neededEdit(group)
	case w.Verdict == readiness.Setting:
		return w.neededSettings(group)
	}
	var aliases []string
	for _, ref := range imageRefs(w.Workload) {
		aliases = append(aliases, ref.Alias)
	}
	follows := fleet.Problem{Reason: "it follows " + strings.Join(distinct(aliases), " and ")}
	if at := slices.IndexFunc(w.Warnings, func(p fleet.Problem) bool { return p.Code == "follows-only" }); at >= 0 {
		return w.Warnings[at]
	}
	return follows
}

func (w *Workload) neededEdit(group string) fleet.Problem {
	edits := func(name string) []readiness.Finding {
		return slices.DeleteFunc(slices.Clone(w.findings[name]), func(f readiness.Finding) bool { return f.Fix != readiness.Edit })
	}
	if own := edits(group); len(own) > 0 {
		return joined(own)
	}
	for _, member := range w.Members {
		if other := edits(member.Name); len(other) > 0 {
			why := joined(other)
			why.Reason = "it moves with " + member.Name + ", and " + why.Reason
			return why
		}
	}
	return fleet.Problem{}
}

func (w *Workload) neededSettings(group string) fleet.Problem {
	findings, rules := slices.Clone(w.findings[group]), w.Rules
	var settings []string
	if rules.Image != nil {
		settings = append(settings, "follows the newest image named "+rules.Image.Name)
	} else if rules.Alias != "" {
		settings = append(settings, "follows "+rules.Alias)
	}
	if rules.Parameter != "" {
		settings = append(settings, "drives the parameter "+rules.Parameter)
	}
	if rules.EditLaunchTemplates {
		settings = append(settings, "sets edit_launch_templates")
	}
	if len(settings) > 0 {
		findings = slices.Insert(findings, 0, readiness.Finding{Problem: fleet.Problem{
			Reason: "it launches a fixed image", Remedy: "The proposed policy " + strings.Join(settings, ", and ") + ".",
		}})
	}
	if len(findings) == 0 {
		return fleet.Problem{Reason: "it moves with a group that needs a setting", Remedy: "The proposed policy has that."}
	}
	return joined(findings)
}

func joined(findings []readiness.Finding) fleet.Problem {
	var reasons, remedies []string
	for _, finding := range findings {
		reasons, remedies = append(reasons, finding.Reason), append(remedies, finding.Remedy)
	}
	return fleet.Problem{Reason: strings.Join(reasons, "; "), Remedy: strings.Join(slices.Compact(remedies), " ")}
}
