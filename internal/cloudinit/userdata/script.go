package userdata

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

var (
	shells            = []string{"sh", "bash", "dash", "ksh", "zsh"}
	otherInterpreters = regexp.MustCompile(`^(python[\d.]*|platform-python|perl|ruby|node|php|pwsh)$`)
)

func (l *linter) script(p piece, contentType, filename string) {
	if filename != "" {
		if l.scriptNames[contentType+filename] {
			l.fail(p.line(1), "duplicate-filename", "an earlier script has the same filename, and this one overwrites it", "Give each part its own filename.")
		}
		l.scriptNames[contentType+filename] = true
	}
	trimmed := strings.TrimLeft(p.text, " \t\r\n")
	switch {
	case strings.HasPrefix(trimmed, byteOrderMark):
		l.wrongEncoding(p, "UTF-8")
		return
	case !strings.HasPrefix(trimmed, "#!"):
		l.fail(p.line(1), "no-shebang", "the script has no #! line, so it cannot be executed", "Begin it with a line such as #!/bin/bash.")
		return
	case trimmed != p.text:
		l.fail(p.line(1), "blank-before-shebang", "a blank line or spaces come before #!, so the script cannot be executed",
			"Make #! the first two characters. Look at the heredoc or template that produces the script.")
	}
	l.executable(p.slice(len(p.text)-len(trimmed), len(p.text)))
}

// executable checks text that begins with #!.
func (l *linter) executable(p piece) {
	l.scripts.Run(calls.ByShebang, p.script(), 0)
	shebang, _, _ := strings.Cut(p.text, "\n")
	if strings.Contains(strings.TrimSuffix(shebang, "\r"), "\r") {
		l.fail(p.line(1), "line-ends", "its lines end in a bare carriage return, so the whole script is one #! line", "Save it with LF line ends.")
		return
	}
	// cloud-init converts CRLF only if the first line has it.
	if at := strings.Index(p.text, "\r\n"); at >= 0 && !strings.HasSuffix(shebang, "\r") {
		l.warn(p.lineAt(at), "line-ends", "this line ends in CRLF and the first does not, so the carriage return becomes part of the command",
			"Save it with LF line ends.")
	}
	if name := l.interpreter(p.line(1), strings.Fields(shebang[2:])); slices.Contains(shells, name) {
		commands := commandsOf(p)
		l.commands(commands)
		if !errexitFlag.MatchString(shebang) {
			l.errexit(p.line(1), commands, `Add "set -e" after the #! line.`)
		}
	}
}

// interpreter checks the words of a #! line and returns the program's name.
func (l *linter) interpreter(line int, words []string) string {
	if len(words) == 0 || !strings.Contains(words[0], "/") {
		l.fail(line, "bad-shebang", "the #! line does not give the interpreter's full path", "Write #!/bin/bash, or #!/usr/bin/env and the program's name.")
		return ""
	}
	name := path.Base(words[0])
	if name == "env" && len(words) > 1 && strings.HasPrefix(words[1], "-") {
		return "" // env -S splits the rest itself
	}
	if len(words) > 2 && (name == "env" || slices.Contains(shells, name)) {
		l.fail(line, "bad-shebang", "Linux passes all that follows the interpreter as one argument, which it then refuses",
			"Keep one word after the interpreter, and move the options to a set command on the next line.")
		return ""
	}
	if name == "env" && len(words) > 1 {
		name = path.Base(words[1])
	}
	if !slices.Contains(shells, name) && !otherInterpreters.MatchString(name) {
		l.warn(line, "unusual-interpreter", "the #! line names a program that images seldom have", "Check its spelling, and that the image has it.")
	}
	return name
}

func (l *linter) boothook(p piece) {
	rest := strings.TrimLeft(strings.TrimPrefix(p.text, "#cloud-boothook"), " \t\r\n")
	if !strings.HasPrefix(rest, "#!") {
		l.warn(p.line(1), "boothook-without-shebang", "the boothook has no #! line, without which some versions of cloud-init cannot execute it",
			"Put #!/bin/sh on the line after #cloud-boothook.")
		l.scripts.Run(calls.Shell, p.script(), 0)
		return
	}
	l.executable(p.slice(len(p.text)-len(rest), len(p.text)))
}

// command is one line of shell.
type command struct {
	line int
	text string
}

var heredoc = regexp.MustCompile(`(?:^|[^<])<<-?\s*\\?["']?([A-Za-z_]\w*)`)

// commandsOf leaves out comments and here-documents, whose lines run elsewhere or never.
func commandsOf(p piece) []command {
	var commands []command
	var joined strings.Builder
	number, until, continued := 0, "", false
	for line := range strings.Lines(p.text) {
		number++
		text := strings.TrimSpace(line)
		if until != "" {
			if text == until {
				until = ""
			}
			continue
		}
		if text == "" || text[0] == '#' {
			continue
		}
		if continued {
			joined.WriteString(" ")
		} else {
			joined.Reset()
			commands = append(commands, command{line: p.line(number)})
		}
		joined.WriteString(strings.TrimSuffix(text, `\`))
		commands[len(commands)-1].text = joined.String()
		continued = strings.HasSuffix(text, `\`)
		if match := heredoc.FindStringSubmatch(text); match != nil {
			until = match[1]
		}
	}
	return commands
}

const commandStart = `(?:^|[;&|(]\s*|\b(?:then|do|else|sudo)\s+)`

const errexit = `\s(-[a-zA-Z]*e|-[a-z]*o\s+errexit)`

var (
	errexitFlag  = regexp.MustCompile(errexit)
	setsErrexit  = regexp.MustCompile(commandStart + `(set\b[^;&|]*` + errexit + `|trap\s.*\bERR\b)`)
	changesDir   = regexp.MustCompile(commandStart + `(cd|pushd)\s`)
	relativePath = regexp.MustCompile(
		commandStart + `\.\.?/\w|` +
			`\bnohup\s+(\.\.?/\w|[^;&|>]*\s["']?\w[\w./-]*\.(py|sh|js|jar|rb)\b)|` +
			commandStart + `(python[\d.]*|node|ruby|bash|sh|java\s+-jar)\s+[\w.][\w./-]*\.(py|sh|js|jar|rb)\b`)
	quotedOrComment = regexp.MustCompile(`"[^"]*"|'[^']*'|\s#.*`)
	downloads       = regexp.MustCompile(`\b(wget|curl|s3\s+cp|git\s+clone|unzip|tar)\s`)
)

// traps are commands that stop a boot from ever finishing, unless the line also matches the exception.
var traps = []struct {
	pattern, unless       *regexp.Regexp
	code, message, remedy string
}{
	{regexp.MustCompile(`cloud-init\s+status\b.*\s(--wait|-w)\b|\b(while|until)\b.*boot-finished`), regexp.MustCompile(`(^|[^&])&$|systemd-run`),
		"waits-for-cloud-init", "this waits for cloud-init, which cannot finish until the user data does",
		"Remove the wait. Work that must follow cloud-init belongs in a systemd unit."},
	{regexp.MustCompile(`\bsystemctl\b[^;&|]*\b(start|restart|now)\b[^;&|]*\secs(\.service)?(\s|;|$)`), regexp.MustCompile(`--no-block|(^|[^&])&$`),
		"waits-for-unit", "the ecs unit starts only after cloud-init, so this command never returns", "Add --no-block."},
	{regexp.MustCompile(commandStart + `(/\w*/?s?bin/)?(reboot(\s|;|$)|shutdown\s+-r\s+now|systemctl\s+reboot)`), regexp.MustCompile(`^echo\s`),
		"reboots", "a reboot can cut the script off, and cloud-init does not run it again", "Use cloud-config's power_state, which acts once cloud-init has finished."},
}

func (l *linter) commands(commands []command) {
	inRoot, fetched := true, false
	for _, c := range commands {
		inRoot = inRoot && !changesDir.MatchString(c.text)
		fetched = fetched || downloads.MatchString(c.text)
		// A relative path is right for a file that the script has just fetched into /.
		if inRoot && (!fetched || strings.Contains(c.text, "nohup")) && relativePath.MatchString(c.text) {
			l.warn(c.line, "relative-path", "this uses a relative path, but user data runs in /; in the background it would fail unnoticed",
				"Use a full path, or cd first. Run a service as a systemd unit, and check it with gate.ready_command.")
		}
		if strings.Contains(c.text, noBreakSpace) && strings.Contains(quotedOrComment.ReplaceAllString(c.text, ""), noBreakSpace) {
			l.warn(c.line, "no-break-space", "this command has a no-break space (U+00A0) outside quotes, which the shell takes for part of a word",
				"Replace it with a space.")
		}
		for _, trap := range traps {
			if trap.pattern.MatchString(c.text) && !trap.unless.MatchString(c.text) {
				l.warn(c.line, trap.code, trap.message, trap.remedy)
			}
		}
	}
}

func (l *linter) errexit(line int, commands []command, remedy string) {
	if len(commands) > 1 && !slices.ContainsFunc(commands, func(c command) bool { return setsErrexit.MatchString(c.text) }) {
		l.warn(line, "no-errexit", "without set -e only the last command can fail the boot; any other failure goes unnoticed", remedy)
	}
}
