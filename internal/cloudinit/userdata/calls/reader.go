package calls

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Language is what a text is written in.
type Language int

// The languages. ByShebang is Shell for a text with no #! line.
const (
	ByShebang Language = iota
	Shell
	PowerShell
	Batch
	Python
	unit
	other
)

// Limits that keep the work linear, and a Script small.
const (
	// readBudget is in bytes. A script inside another, and a variable's value, count each time that they are read.
	readBudget = 2 << 20
	// maxTextSize is far above any script's commands. What follows is a payload.
	maxTextSize = 256 << 10
	maxNesting  = 8
	maxStored   = 200
	maxNameSize = 255
)

// Text is a script and its place.
type Text struct {
	Body string
	// Line gives the user data's line for the text's nth. It may be nil.
	Line func(n int) int
}

// Reader gathers the texts of one Script. The zero Reader is ready.
type Reader struct {
	steps []Step
	// files are what the texts write, and functions what they define.
	files, functions []File
	notes            []Note
	spent, nesting   int
}

// site is where steps are found: the list that they go to, the manner there, and the line.
type site struct {
	steps *[]Step
	how   Manner
	line  int
}

func (s site) add(step Step) {
	step.How, step.Line = step.How|s.how, s.line
	*s.steps = append(*s.steps, step)
}

func (s site) with(how Manner) site {
	s.how |= how
	return s
}

// text is a script that is written out on the site's line.
func (s site) text(body string) Text { return Text{body, func(int) int { return s.line }} }

func (t Text) line(n int) int {
	if t.Line == nil {
		return n
	}
	return t.Line(n)
}

// Run reads a script that the boot runs and waits for.
func (r *Reader) Run(language Language, text Text, how Manner) {
	r.read(language, text, site{steps: &r.steps, how: how})
}

// Exec reads a command that the boot runs with no shell.
func (r *Reader) Exec(words []string, line int, how Manner) {
	r.command(words, nil, site{&r.steps, how, line})
}

// Write reads a file that the boot writes.
func (r *Reader) Write(name string, text Text) {
	file := File{Path: pathOf(name)}
	r.read(languageOfFile(name, text.Body), text, site{steps: &file.Steps})
	if len(file.Steps) > 0 {
		r.files = append(r.files, file)
	}
	if runByCloudInit.MatchString(name) {
		r.steps = append(r.steps, Step{Run: file.Path})
	}
}

var runByCloudInit = regexp.MustCompile(`^/var/lib/cloud/scripts/per-(boot|instance|once)/`)

func (r *Reader) afford(size int) bool {
	r.spent += size
	return r.spent <= readBudget
}

func (r *Reader) read(language Language, text Text, at site) {
	text.Body = text.Body[:min(len(text.Body), maxTextSize)]
	if r.nesting >= maxNesting || !r.afford(len(text.Body)) {
		return
	}
	r.nesting++
	defer func() { r.nesting-- }()
	text.Body = strings.ReplaceAll(strings.TrimPrefix(text.Body, "\ufeff"), "\r\n", "\n")
	if language == ByShebang {
		language = languageOfFile("", text.Body)
	}
	switch language {
	case Shell:
		r.shell(text, at)
	case PowerShell, Batch:
		r.windows(language, text, at)
	case Python:
		r.python(text, at)
	case unit:
		r.unit(text, at)
	}
}

var (
	shebang      = regexp.MustCompile(`^\s*#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(\S+)`)
	pythonBinary = regexp.MustCompile(`^(platform-)?python[\d.]*$`)
	extensions   = map[string]Language{".ps1": PowerShell, ".psm1": PowerShell, ".bat": Batch, ".cmd": Batch, ".py": Python, ".service": unit}
)

func languageOfFile(name, body string) Language {
	if match := shebang.FindStringSubmatch(body); match != nil {
		return languageOfProgram(programOf(match[1]))
	}
	if language, ok := extensions[strings.ToLower(path.Ext(name))]; ok {
		return language
	}
	return Shell
}

func languageOfProgram(program string) Language {
	switch program {
	case "sh", "bash", "dash", "ksh", "zsh", "ash":
		return Shell
	case "powershell", "pwsh":
		return PowerShell
	case "cmd":
		return Batch
	}
	if pythonBinary.MatchString(program) {
		return Python
	}
	return other
}

var unitCommand = regexp.MustCompile(`^\s*(ExecStart(?:Pre|Post)?)\s*=\s*([-@+!:]*)(.*)`)
var oneshot = regexp.MustCompile(`(?m)^\s*Type\s*=\s*oneshot`)

// unit reads the commands that `systemctl start` waits for.
func (r *Reader) unit(text Text, at site) {
	waitsForAll := oneshot.MatchString(text.Body)
	at.line = text.line(1)
	for line := range strings.Lines(strings.ReplaceAll(text.Body, "\\\n", " ")) {
		match := unitCommand.FindStringSubmatch(line)
		switch {
		case match == nil, match[1] == "ExecStart" && !waitsForAll:
		case strings.Contains(match[2], "-"):
			r.read(Shell, at.text(match[3]), at.with(Tolerated))
		default:
			r.read(Shell, at.text(match[3]), at)
		}
	}
}

// Script reduces what has been read. A step that runs a file stays, as another script may write that.
func (r *Reader) Script(digest string) Script {
	w := newWalk()
	w.learn(r.files, "")
	w.learn(r.functions, "")
	functions := map[Path]bool{}
	for _, function := range r.functions {
		functions[function.Path] = true
	}
	flatten := func(steps []Step, keep func(Step) bool) []Step {
		var flat []Step
		seen, others := map[Step]bool{}, 0
		w.forget()
		w.follow(steps, 0, "", func(step Step, _ string) {
			if step.Call == "" {
				step.Line = 0
			}
			if seen[step] || functions[step.Run] || !keep(step) || step.Run != (Path{}) && others >= maxStored {
				return
			}
			if seen[step], flat = true, append(flat, step); step.Run != (Path{}) {
				others++
			}
		})
		return flat
	}
	script := Script{Digest: digest, Steps: flatten(r.steps, func(Step) bool { return true })}
	for _, file := range r.files {
		file.Steps = flatten(file.Steps, func(step Step) bool { return step.Run.Name == "" || step.Run.Dir != "" })
		if len(file.Steps) > 0 && len(script.Files) < maxStored {
			script.Files = append(script.Files, file)
		}
	}
	return script
}

// ForUserData drops what could matter only to cfn-init, if the script never calls that.
func (s Script) ForUserData() Script {
	if !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Init != InitRun{} }) {
		s.Steps, s.Files = slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return step.Call == "" }), nil
	}
	return s
}
