package bootscript

import (
	"cmp"
	"path"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
)

// runInit plays cfn-init.
func (m *machine) runInit(args []string, around setting) {
	declared := m.metadata(option(args, "--stack", "-s"), option(args, "--resource", "-r")).Get("AWS::CloudFormation::Init")
	if declared.Get("configSets").Kind != cfn.Map {
		m.runConfig(declared.Get("config"), around)
		return
	}
	for name := range strings.SplitSeq(cmp.Or(option(args, "--configsets", "-c"), "default"), ",") {
		m.runConfigSet(declared, strings.TrimSpace(name), around)
	}
}

func (m *machine) runConfigSet(declared cfn.Value, name string, around setting) {
	around.depth++
	if m.commands++; around.depth > maxDepth || m.commands > maxCommands {
		return
	}
	set := declared.Get("configSets", name)
	if set.Kind == cfn.String {
		set = cfn.Texts(set.Text)
	}
	for _, member := range set.Items {
		if member.Kind == cfn.Map {
			m.runConfigSet(declared, member.Get("ConfigSet").Text, around)
		} else {
			m.runConfig(declared.Get(member.Text), around)
		}
	}
}

// runConfig writes a config's files, then runs its commands in the order of their names.
func (m *machine) runConfig(config cfn.Value, around setting) {
	files, commands := config.Get("files"), config.Get("commands")
	for _, name := range files.Keys() {
		m.written[path.Base(name)] = decoded(files.Get(name, "content").Text, files.Get(name, "encoding").Text)
	}
	for _, name := range commands.Keys() {
		within, given := around, commands.Get(name, "command")
		if ignored, _ := commands.Get(name, "ignoreErrors").Bool(); ignored {
			within.guarded = true
		}
		if given.Kind != cfn.List {
			m.runScript(given.Text, within)
			continue
		}
		var words []string
		for _, word := range given.Items {
			words = append(words, word.Text)
		}
		m.run([]*command{{words: words}}, within)
	}
}
