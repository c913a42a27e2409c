package binding

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
	"github.com/amiroll/amiroll/internal/fleet"
)

const initKey = "AWS::CloudFormation::Init"

// inits reduces the AWS::CloudFormation::Init of each resource that has one.
func (r reader) inits() map[string]calls.Init {
	inits := map[string]calls.Init{}
	for _, resource := range r.Resources {
		init := calls.Init{Sets: map[string][]string{}, Configs: map[string]calls.Script{}}
		for name, value := range fieldsOf(r.Eval(resource.Metadata, initKey)) {
			if name != "configSets" {
				init.Configs[name] = scriptOf(value)
				continue
			}
			sets := fieldsOf(value...)
			for set := range sets {
				init.Sets[set] = configsOf(sets, set, map[string]bool{})
			}
		}
		if len(init.Configs) > 0 {
			inits[resource.LogicalID] = init
		}
	}
	return inits
}

// fieldsOf gives all that each key of some maps may hold, through conditions that cannot be decided.
func fieldsOf(values ...cfn.Value) map[string][]cfn.Value {
	fields := map[string][]cfn.Value{}
	for _, value := range values {
		for _, possible := range value.Possible() {
			for key, field := range possible.Fields {
				fields[key] = append(fields[key], field.Possible()...)
			}
		}
	}
	return fields
}

// maxSetsFollowed bounds the configSets that one may include.
const maxSetsFollowed = 100

func configsOf(sets map[string][]cfn.Value, name string, seen map[string]bool) []string {
	if seen[name] || len(seen) > maxSetsFollowed {
		return nil
	}
	seen[name] = true
	var configs []string
	var add func(cfn.Value)
	add = func(value cfn.Value) {
		for _, possible := range value.Possible() {
			switch possible.Kind {
			case cfn.String:
				configs = append(configs, possible.Text)
			case cfn.Unknown:
				configs = append(configs, calls.Unknown)
			case cfn.Map:
				configs = append(configs, configsOf(sets, possible.Get("ConfigSet").Text, seen)...)
			}
			for _, item := range possible.Items {
				add(item)
			}
		}
	}
	for _, set := range sets[name] {
		add(set)
	}
	return configs
}

// windowsCommand tells a line for cmd.exe from one for sh. The template does not say which system it is for.
var windowsCommand = regexp.MustCompile(`(?i)^\W*(powershell|cmd)\b|\.(exe|ps1|bat|cmd)\b|\b[a-z]:\\[a-z]`)

// scriptOf reads one config in cfn-init's order: files, commands by name, services.
func scriptOf(config []cfn.Value) calls.Script {
	var scripts calls.Reader
	sections := fieldsOf(config...)
	for name, file := range sorted(fieldsOf(sections["files"]...)) {
		for _, content := range file["content"] {
			text := sketch(content)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(file["encoding"]) > 0 {
				text = string(decoded)
			}
			scripts.Write(name, calls.Text{Body: text})
		}
	}
	for _, command := range sorted(fieldsOf(sections["commands"]...)) {
		for _, test := range command["test"] {
			runCommand(&scripts, test, calls.Tolerated)
		}
		var how calls.Manner
		if isTrue(command["ignoreErrors"]) {
			how = calls.Tolerated
		}
		for _, line := range command["command"] {
			runCommand(&scripts, line, how)
		}
	}
	managers := fieldsOf(sections["services"]...)
	for name, service := range sorted(fieldsOf(slices.Concat(managers["systemd"], managers["sysvinit"])...)) {
		if isTrue(service["ensureRunning"]) {
			scripts.Exec([]string{"systemctl", "start", name}, 0, 0)
		}
	}
	var plain []any
	for _, value := range config {
		plain = append(plain, value.Plain())
	}
	text, _ := json.Marshal(plain) // strings, slices and maps cannot fail
	return scripts.Script(calls.Digest(string(text)))
}

// sorted yields each entry's own fields, in the order of the entries' names.
func sorted(entries map[string][]cfn.Value) iter.Seq2[string, map[string][]cfn.Value] {
	return func(yield func(string, map[string][]cfn.Value) bool) {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if !yield(name, fieldsOf(entries[name]...)) {
				return
			}
		}
	}
}

func isTrue(values []cfn.Value) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value cfn.Value) bool {
		truth, _ := value.Bool()
		return !truth
	})
}

func runCommand(scripts *calls.Reader, command cfn.Value, how calls.Manner) {
	switch text := sketch(command); {
	case command.Kind == cfn.List:
		var words []string
		for _, word := range command.Items {
			words = append(words, sketch(word))
		}
		scripts.Exec(words, 0, how)
	case windowsCommand.MatchString(text):
		scripts.Run(calls.Batch, calls.Text{Body: text}, how)
	default:
		scripts.Run(calls.Shell, calls.Text{Body: text}, how)
	}
}

var placeholder = regexp.MustCompile(`\$\{[^${}\n]*\}`)

// sketch is a value's text, with calls.Unknown for each part that cannot be evaluated. The shell's own ${name} stays.
func sketch(value cfn.Value) string {
	if value.Kind != cfn.Unknown {
		return value.Text
	}
	holes := map[string]bool{}
	for _, input := range value.Inputs {
		holes["${"+strings.TrimSuffix(input.Name+"."+input.Attribute, ".")+"}"] = true
	}
	return placeholder.ReplaceAllStringFunc(cmp.Or(value.Text, calls.Unknown), func(found string) string {
		if holes[found] || strings.HasPrefix(found, "${AWS::") {
			return calls.Unknown
		}
		return found
	})
}

// Boot joins what the boots of a group's launches do.
func (p *Composition) Boot(groupPath string, launches []Launch, warmPool bool) fleet.BootScripts {
	var boot fleet.BootScripts
	var digests []string
	for _, launch := range launches {
		one := calls.Follow(launch.Script, func(run calls.InitRun) map[string]calls.Init { return p.inits(run, launch.Path, groupPath) })
		digests = append(digests, one.Digest)
		boot.Claims = append(boot.Claims, one.Claims...)
		for _, call := range one.Calls {
			if !slices.Contains(boot.Calls, call) && (warmPool || call.Name != calls.TargetState) {
				boot.Calls = append(boot.Calls, call)
			}
		}
	}
	boot.Digest = calls.Digest(sortedSet(digests)...)
	isSignal := func(call fleet.BootCall) bool { return call.Need == fleet.NeedsStackOperation }
	signals := slices.DeleteFunc(slices.Clone(boot.Calls), func(call fleet.BootCall) bool { return !isSignal(call) })
	boot.Calls = append(slices.DeleteFunc(boot.Calls, isSignal), signals...)
	return boot
}

// inits finds what a call of cfn-init applies. Where the script works out the stack or the resource,
// they are taken to be those of the launch template or the group, whose paths are near.
func (p *Composition) inits(run calls.InitRun, near ...string) map[string]calls.Init {
	found := map[string]calls.Init{}
	add := func(stack *relative, logicalID string) {
		if init, ok := stack.Analysis.Inits[logicalID]; ok {
			found[stack.prefix+logicalID] = init
		}
	}
	for _, stack := range p.stacks {
		if run.Names(stack.Stack.Name) {
			add(stack, run.Resource)
		}
	}
	for _, path := range near {
		stack := cmp.Or(p.sources[path].in, p.groups[path].in)
		switch {
		case stack == nil:
		case run.Resource == calls.Unknown:
			add(stack, lastID(path))
		case len(found) == 0:
			add(stack, run.Resource)
		}
	}
	return found
}
