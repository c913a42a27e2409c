package starter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/scan"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// The run starts so long before the window, and the made-up images appear so long after the start.
	beforeWindow = 30 * time.Minute
	publishAfter = 10 * time.Minute

	scenarioHead = `# Written by amiroll scan: this account's fleet under the proposed policies, rolling to made-up next images.
# Play it with: amiroll simulate scenario.yaml
# The policies here roll, in one long window. Secret values, and the user data of groups outside stacks, are stand-ins.
`
)

// rehearsal is a scenario that is being put together.
type rehearsal struct {
	scenario.Scenario
	found *scan.Result
	// templates holds the stacks' by their text, as many stacks share one, and paths the ones taken, in lower case.
	templates map[string]scenario.File
	paths     map[string]bool
	// firstUsers names, by launch template, the group outside a stack that stands for its owner.
	firstUsers map[string]string
	warnings   []string
}

func rehearse(found *scan.Result) (Files, []string, error) {
	var leftOut []string
	workloads := slices.DeleteFunc(slices.Clone(found.Workloads), func(w *scan.Workload) bool {
		unread := w.Unread != nil || w.SourceMissing || w.Verdict == scan.Unknown
		if unread {
			leftOut = append(leftOut, fmt.Sprintf("The scenario leaves out %s, which could not be read whole.", w.Name))
		}
		return unread
	})
	// The sandbox says which it cannot build, and how it builds the others. Leaving one out can take another along.
	for {
		r, refused := newRehearsal(found, workloads), map[string]string{}
		built, err := account.New(&r.Scenario, account.Options{LeftOut: func(stack, group, why string) { refused[stack+"/"+group] = why }})
		if err != nil {
			return nil, nil, err
		}
		built.Close()
		if len(refused) == 0 {
			r.play(workloads, built)
			files, err := r.files()
			return files, append(r.warnings, leftOut...), err
		}
		workloads = slices.DeleteFunc(workloads, func(w *scan.Workload) bool {
			why := refusalOf(w, refused)
			if why != "" {
				leftOut = append(leftOut, fmt.Sprintf("The scenario leaves out %s, which the sandbox cannot create: %s", w.Name, why))
			}
			return why != ""
		})
	}
}

func refusalOf(w *scan.Workload, refused map[string]string) (why string) {
	if w.Stack != nil {
		why = refused[w.Name+"/"]
	}
	for _, member := range w.Members {
		why = cmp.Or(why, refused["/"+member.Name])
	}
	return why
}

func newRehearsal(found *scan.Result, workloads []*scan.Workload) *rehearsal {
	r := &rehearsal{found: found, templates: map[string]scenario.File{}, paths: map[string]bool{}, firstUsers: map[string]string{}}
	r.Scenario = scenario.Scenario{
		Start: startAfter(found.Facts), RunFor: time.Hour, Seed: 1,
		Images: map[string]scenario.Image{}, Parameters: map[string]string{}, Stacks: map[string]scenario.Stack{}, Groups: map[string]scenario.Group{},
	}
	for _, w := range workloads {
		r.addImages(w)
	}
	for _, w := range workloads {
		if w.Stack != nil {
			r.addStack(w)
		}
		for _, member := range w.Members {
			if member.Path == "" {
				r.addGroup(w, member)
			}
		}
	}
	return r
}

// startAfter is just before the first weekly window after the scan.
func startAfter(facts scan.Facts) time.Time {
	const day, opensAt = 24 * time.Hour, 2 * time.Hour
	latest := facts.Now
	for _, image := range facts.Images {
		if image.Created.After(latest) {
			latest = image.Created
		}
	}
	today := latest.UTC().Truncate(day)
	return today.Add(time.Duration(7-today.Weekday())*day + opensAt - beforeWindow)
}

// play adds the timeline and the policies.
func (r *rehearsal) play(workloads []*scan.Workload, built *account.Account) {
	for _, w := range workloads {
		for _, member := range w.Members {
			if group := built.Compute.GroupAt(w.Name, member.Path); member.Path != "" && group != nil {
				r.restore(scenario.Target{Stack: w.Name, LogicalID: member.Path}, member, group)
			}
		}
	}
	r.publishNext(workloads)
	r.RunFor, r.Policies = lengthFor(workloads), map[string]scenario.JSON{}
	for name, each := range scan.Policies(workloads, scan.Roll, scan.Window{Cron: scan.Weekly.Cron, Duration: window.FormatDuration(r.RunFor)}) {
		text, _ := json.Marshal(each) // only strings, lists and maps
		r.Policies[name] = scenario.JSON(text)
	}
	if len(r.templates) > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("Check for secrets before you share or commit these files: they have the stacks' tags and plain parameters, and %s as deployed, "+
			"with any user data and defaults.", wording.Count(len(r.templates), "template")))
	}
}

// lengthFor gives every workload its turn, by the roller's own estimates.
func lengthFor(workloads []*scan.Workload) time.Duration {
	const longestWindow = 366 * 24 * time.Hour
	usual := policy.Default()
	var longest, queued time.Duration
	for _, w := range workloads {
		if !scan.Rolls(w.Verdict) {
			continue
		}
		longest = max(longest, w.Length)
		if w.TerminatesFirst {
			queued += w.Length + usual.Bake
		} else {
			queued += w.Length / time.Duration(usual.MaxParallel)
		}
	}
	// One workload tries each image before the others, and the last one bakes.
	return min((beforeWindow+2*(longest+usual.Bake)+queued).Truncate(time.Hour)+time.Hour, longestWindow)
}

// files reads the scenario back, so that one which simulate would refuse is never written.
func (r *rehearsal) files() (Files, error) {
	text, files, err := scenario.Encode(&r.Scenario)
	if err != nil {
		return nil, err
	}
	files[ScenarioFile] = scenarioHead + string(text)
	_, err = scenario.Parse(files[ScenarioFile], scenario.Files(files))
	return files, err
}

// templateFile names a template after the first stack that has it.
func (r *rehearsal) templateFile(stack, text string) scenario.File {
	if file, known := r.templates[text]; known {
		return file
	}
	const longestName = 100
	name, extension := "templates/"+stack[:min(len(stack), longestName)], ".yaml"
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		extension = ".json"
	}
	// Some file systems ignore case, and stacks' names do not.
	path := name + extension
	for number := 2; r.paths[strings.ToLower(path)]; number++ {
		path = fmt.Sprintf("%s_%d%s", name, number, extension)
	}
	r.templates[text], r.paths[strings.ToLower(path)] = scenario.File{Path: path, Text: text}, true
	return r.templates[text]
}
