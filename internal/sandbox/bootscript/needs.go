// Package bootscript reads what a simulated boot needs from its user data, and from the
// AWS::CloudFormation::Init that this runs. It shares no code with amiroll's own reading, which it is there to test.
package bootscript

import (
	"path"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// Metadata returns a resource's Metadata, by the stack and logical id that cfn-init was given.
type Metadata func(stack, logicalID string) cfn.Value

// Needs follows a first boot through its scripts, and returns what the calls on its way need.
func Needs(userData string, metadata Metadata) compute.Needs {
	m := &machine{metadata: metadata, programs: map[string][]*command{}, written: map[string]string{}}
	m.runUserData(userData, 0)
	return m.needs
}

// Bounds on scripts that call themselves.
const (
	maxDepth    = 64
	maxCommands = 100_000
)

// machine is an instance that runs through its scripts.
type machine struct {
	metadata Metadata
	// programs are the shell functions defined so far, and written the files, by base name.
	programs map[string][]*command
	written  map[string]string
	needs    compute.Needs
	commands int
}

// setting is what surrounds a command.
type setting struct {
	depth int
	// guarded is set where a failure does not matter.
	guarded bool
	// loop is the outermost loop around it, if any.
	loop *command
}

func (m *machine) runScript(text string, around setting) { m.run(parseShell(text), around) }

func (m *machine) run(commands []*command, around setting) {
	if around.depth++; around.depth > maxDepth {
		return
	}
	for _, c := range commands {
		if m.commands++; c.background || m.commands > maxCommands {
			continue
		}
		if c.defines != "" {
			m.programs[c.defines] = c.inner
			continue
		}
		within := around
		within.guarded = around.guarded || c.tested || c.orElse != nil && !m.givesUp(c.orElse, around.depth)
		if c.loops && within.loop == nil {
			within.loop = c
		}
		m.run(c.inner, within)
		m.runSimple(c, within)
		if within.loop != nil && c.orElse != nil {
			m.run([]*command{c.orElse}, within)
		}
	}
}

// givesUp reports whether what follows || fails the boot, as "exit 1" does.
func (m *machine) givesUp(c *command, depth int) bool {
	if m.commands++; depth > maxDepth || m.commands > maxCommands {
		return false
	}
	name, args := program(c.words)
	if name == "false" || name == "cfn-signal" || (name == "exit" || name == "return") && !slices.Equal(args, []string{"0"}) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(c.inner, m.programs[name]), func(inner *command) bool { return m.givesUp(inner, depth+1) })
}

func (m *machine) runSimple(c *command, around setting) {
	switch name, args := program(c.words); {
	case name == "":
	case name == "cat" || name == "tee":
		if target := c.target(); target != "" && c.input != nil {
			m.written[path.Base(target)] = *c.input
		}
	case slices.Contains(shells, name):
		m.runShell(args, c.input, around)
	case name == "trap" && len(args) > 1 && (slices.Contains(args[1:], "EXIT") || slices.Contains(args[1:], "0")):
		m.runScript(args[0], around)
	case name == "cfn-init":
		m.runInit(args, around)
	case m.programs[name] != nil:
		m.run(m.programs[name], around)
	case m.written[name] != "":
		m.runScript(m.written[name], around)
	default:
		m.needs |= needOf(name, args, around)
	}
}

var shells = []string{"bash", "sh", "dash", "source", "."}

func (m *machine) runShell(args []string, input *string, around setting) {
	for at, arg := range args {
		switch {
		case !strings.HasPrefix(arg, "-"):
			m.runScript(m.written[path.Base(arg)], around)
			return
		case !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c") && at+1 < len(args):
			m.runScript(args[at+1], around)
			return
		}
	}
	if input != nil {
		m.runScript(*input, around)
	}
}

// prefixes run the command that follows them.
var prefixes = []string{"sudo", "env", "exec", "command", "time", "timeout", "nohup", "!"}

// program finds the program that a simple command runs, past any assignments and prefixes.
func program(words []string) (name string, args []string) {
	for at, word := range words {
		isOption := at > 0 && strings.IndexAny(word, "-0123456789") == 0
		if isOption || strings.Contains(word, "=") || slices.Contains(prefixes, word) {
			continue
		}
		return strings.TrimSuffix(path.Base(word), ".exe"), words[at+1:]
	}
	return "", nil
}

// option returns the value of "--name value" or "--name=value", under any of its names.
func option(args []string, names ...string) string {
	for at, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case at+1 < len(args):
			return args[at+1]
		}
	}
	return ""
}
