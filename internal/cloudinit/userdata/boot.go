package userdata

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

// Script says what the user data does that a launch hook bears on.
func Script(raw []byte) calls.Script { return read(raw).boot }

func (p piece) script() calls.Text { return calls.Text{Body: p.text, Line: p.line} }

// runs reads runcmd or bootcmd as the one script that cloud-init makes of it.
func (l *linter) runs(p piece, list *yaml.Node) {
	var script strings.Builder
	var lines []int
	for _, item := range list.Content {
		item = resolved(item)
		command := textOf(p, item)
		for _, word := range item.Content {
			command.text += "'" + strings.ReplaceAll(resolved(word).Value, "'", `'\''`) + "' "
			if len(command.text) > ec2Limit {
				break
			}
		}
		command.text = strings.TrimSuffix(command.text, "\n") + "\n"
		for n := range strings.Count(command.text, "\n") {
			lines = append(lines, command.line(n+1))
		}
		if script.WriteString(command.text); script.Len() > maxUnpacked {
			break
		}
	}
	if len(lines) > 0 {
		l.scripts.Run(calls.Shell, calls.Text{Body: script.String(), Line: func(n int) int { return lines[min(max(n, 1), len(lines))-1] }}, 0)
	}
}

// writes reads one of write_files.
func (l *linter) writes(p piece, file *yaml.Node) {
	name, content := valueOf(file, "path"), valueOf(file, "content")
	if name == nil || content == nil {
		return
	}
	text, encoding := textOf(p, content), strings.ToLower(textAt(file, "encoding"))
	if strings.Contains(encoding, "b64") || strings.Contains(encoding, "base64") || content.ShortTag() == "!!binary" {
		text.text, _ = decodeBase64(text.text)
		text.encoded = true
	}
	if strings.HasPrefix(encoding, "gz") {
		text.text, _ = l.unpack(text.text)
	}
	if text.text != content.Value {
		l.texts = append(l.texts, text.text)
	}
	l.scripts.Write(name.Value, text.script())
}

func textAt(mapping *yaml.Node, key string) string {
	if value := valueOf(mapping, key); value != nil {
		return value.Value
	}
	return ""
}

var (
	windowsScript = regexp.MustCompile(`(?is)<(powershell|script)>(.*?)(?:</(?:powershell|script)>|$)`)
	detached      = regexp.MustCompile(`(?i)<detach>\s*true`)
)

// windows reads the scripts that EC2Launch waits for, in its XML or its YAML.
func (l *linter) windows(p piece) {
	root, _, err := decodeYAML(p.text)
	if err == nil && root != nil && valueOf(root, "tasks") != nil {
		l.tasks(p, valueOf(root, "tasks"))
		return
	}
	if detached.MatchString(p.text) {
		return
	}
	offset, rest := 0, p
	for _, found := range windowsScript.FindAllStringSubmatchIndex(p.text, -1) {
		language := calls.PowerShell
		if strings.EqualFold(p.text[found[2]:found[3]], "script") {
			language = calls.Batch
		}
		rest, offset = rest.slice(found[4]-offset, len(rest.text)), found[4]
		l.scripts.Run(language, rest.slice(0, found[5]-offset).script(), 0)
	}
}

func (l *linter) tasks(p piece, tasks *yaml.Node) {
	for _, task := range tasks.Content {
		inputs := valueOf(task, "inputs")
		if inputs == nil || task.Kind == yaml.AliasNode {
			continue
		}
		for _, input := range inputs.Content {
			content := valueOf(input, "content")
			switch kind := textAt(task, "task"); {
			case strings.EqualFold(textAt(input, "detach"), "true"):
			case kind == "executeProgram":
				words := []string{textAt(input, "path")}
				if arguments := valueOf(input, "arguments"); arguments != nil {
					for _, argument := range arguments.Content {
						words = append(words, argument.Value)
					}
				}
				l.scripts.Exec(words, p.line(input.Line), 0)
			case content == nil:
			case kind == "writeFile":
				l.scripts.Write(textAt(input, "destination"), textOf(p, content).script())
			case kind == "executeScript" && textAt(input, "type") == "batch":
				l.scripts.Run(calls.Batch, textOf(p, content).script(), 0)
			case kind == "executeScript":
				l.scripts.Run(calls.PowerShell, textOf(p, content).script(), 0)
			}
		}
	}
}
