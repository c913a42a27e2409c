package calls

import (
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// InUserData is the Where of a call in the user data.
const InUserData = "the user data"

// Init is one resource's AWS::CloudFormation::Init.
type Init struct {
	// Sets gives each configSet's configs, in order, with the sets that it names expanded.
	Sets    map[string][]string `json:"sets,omitempty"`
	Configs map[string]Script   `json:"configs,omitempty"`
}

// configs names those that cfn-init applies; all of them where that cannot be told.
func (i Init) configs(sets string) []string {
	if sets == "default" && i.Sets[sets] == nil {
		return []string{"config"}
	}
	var names []string
	for set := range strings.SplitSeq(sets, ",") {
		names = append(names, i.Sets[strings.TrimSpace(set)]...)
	}
	if !known(sets) || slices.Contains(names, Unknown) {
		return slices.Sorted(maps.Keys(i.Configs))
	}
	return names
}

// Inits finds what a call of cfn-init may apply, by the path of each resource.
type Inits func(InitRun) map[string]Init

// Follow gives what a boot does that starts with this user data. The calls are in the order met.
func Follow(userData Script, inits Inits) fleet.BootScripts {
	var boot fleet.BootScripts
	digests := []string{userData.Digest}
	w := newWalk()
	w.learn(userData.Files, InUserData)
	type application struct {
		where, config string
		how           Manner
	}
	applied := map[application]bool{}
	var visit func(Step, string)
	visit = func(step Step, where string) {
		list := &boot.Calls
		if step.Need() == fleet.NeedsToBeAlone {
			list = &boot.Claims
		}
		if call := (fleet.BootCall{Need: step.Need(), Name: step.Call, Where: where}); call.Need != "" && !slices.Contains(*list, call) {
			*list = append(*list, call)
		}
		if step.Init == (InitRun{}) {
			return
		}
		found := inits(step.Init)
		for _, resource := range slices.Sorted(maps.Keys(found)) {
			where := "the AWS::CloudFormation::Init of " + resource
			for _, name := range found[resource].configs(step.Init.Sets) {
				if once := (application{where, name, step.How}); !applied[once] {
					applied[once] = true
					config := found[resource].Configs[name]
					digests = append(digests, config.Digest)
					w.learn(config.Files, where)
					w.follow(config.Steps, step.How, where, visit)
				}
			}
		}
	}
	w.follow(userData.Steps, 0, InUserData, visit)
	boot.Digest = Digest(digests...)
	return boot
}

// walkBudget bounds the steps that one walk visits.
const walkBudget = 1 << 20

// walk follows steps into the files that they run, and into each file once for each manner.
type walk struct {
	files   map[string][]*placedFile
	entered map[entry]bool
	spent   int
}

type placedFile struct {
	File
	where string
}

type entry struct {
	file *placedFile
	how  Manner
}

func newWalk() *walk { return &walk{files: map[string][]*placedFile{}, entered: map[entry]bool{}} }

func (w *walk) forget() { w.entered = map[entry]bool{} }

func (w *walk) learn(files []File, where string) {
	for _, file := range files {
		w.files[file.Path.Name] = append(w.files[file.Path.Name], &placedFile{file, where})
	}
}

func (w *walk) follow(steps []Step, how Manner, where string, visit func(Step, string)) {
	for _, step := range steps {
		files := w.files[step.Run.Name]
		if w.spent += 1 + len(files); w.spent > walkBudget {
			return
		}
		step.How |= how
		visit(step, where)
		for _, file := range files {
			if once := (entry{file, step.How}); file.Path.mayBe(step.Run) && !w.entered[once] {
				w.entered[once] = true
				w.follow(file.Steps, step.How, file.where, visit)
			}
		}
	}
}
