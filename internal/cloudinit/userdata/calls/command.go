package calls

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// programOf gives a command's name as it is on any system.
func programOf(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	return strings.TrimSuffix(name, ".exe")
}

// wrappers run the command that follows their own options. The letters are the options that take a value.
var wrappers = map[string]string{
	"sudo": "ugCDhpRT", "env": "uC", "exec": "a", "command": "", "nohup": "", "time": "fo", "nice": "n", "ionice": "cn",
	"timeout": "sk", "stdbuf": "ioe", "xargs": "IdnPL", "chronic": "", "call": "",
}

var wrapperArgument = regexp.MustCompile(`^(-|\w+=|[\d.]+[smhd]?$|` + Unknown + `[smhd]?$)`)

// unwrap takes off sudo and the like. It leaves nothing of a command that is only looked up.
func unwrap(words []string) []string {
	for len(words) > 0 {
		program := programOf(words[0])
		valued, wraps := wrappers[program]
		if program == "cloud-init-per" && len(words) > 3 {
			words = words[3:]
			continue
		}
		if !wraps {
			break
		}
		for words = words[1:]; len(words) > 0 && wrapperArgument.MatchString(words[0]); words = words[1:] {
			switch option := words[0]; {
			case program == "command" && strings.EqualFold(option, "-v"), program == "sudo" && option == "-b":
				return nil
			case len(option) == 2 && option[0] == '-' && strings.Contains(valued, option[1:]) && len(words) > 1:
				words = words[1:]
			}
		}
	}
	return words
}

// command reads one command of any language. input is its standard input, where that is written out.
func (r *Reader) command(words []string, input *Text, at site) {
	if words = unwrap(words); len(words) == 0 {
		return
	}
	program, arguments := programOf(words[0]), words[1:]
	switch language := languageOfProgram(program); {
	case slices.Contains(arguments, "--help"):
	case program == "aws", program == "aws2", program == "aws.cmd":
		awsCommand(arguments, at)
	case program == Signal:
		if !signalsFailure(arguments) {
			at.add(Step{Call: Signal})
		}
	case program == "cfn-init":
		at.add(Step{Init: initRun(arguments)})
	case spelt(program) != "" && strings.Contains(program, "-"):
		at.add(Step{Call: spelt(program)})
	case language != other:
		r.interpreter(language, arguments, input, at)
	case program == "source", program == ".":
		if len(arguments) > 0 {
			at.add(Step{Run: pathOf(arguments[0])})
		}
	case program == "eval":
		r.read(Shell, at.text(strings.Join(arguments, " ")), at)
	case program == "invoke-expression", program == "iex":
		r.read(PowerShell, at.text(strings.Join(arguments, " ")), at)
	case program == "su", program == "runuser":
		r.read(Shell, at.text(option(arguments, "-c", "--command")), at)
	case program == "systemctl", program == "service":
		startsUnits(arguments, at)
	case program == "systemd-run":
		if slices.Contains(arguments, "--wait") {
			r.command(append([]string{"env"}, arguments...), nil, at)
		}
	case slices.Contains(printers, program):
	case slices.ContainsFunc(arguments, namesTargetState):
		at.add(Step{Call: TargetState})
		fallthrough
	default:
		at.add(Step{Run: pathOf(words[0])})
		if !known(program) { // such as $AWS
			awsCommand(arguments, at)
		}
	}
}

func namesTargetState(word string) bool { return strings.Contains(word, TargetState) }

// printers only print their arguments, and cannot fail the boot.
var printers = []string{"echo", "printf", "logger", "true", ":", "write-host", "write-output", "write-warning", "write-verbose", "print"}

// awsCommand finds the service and the operation among the options, which may stand anywhere.
func awsCommand(arguments []string, at site) {
	if slices.Contains(arguments, "help") {
		return
	}
	var names []string
	for i := 0; i < len(arguments) && len(names) < 3; i++ {
		switch word := arguments[i]; {
		case awsValued.MatchString(word):
			i++
		case !strings.HasPrefix(word, "-") && known(word) && word != "":
			names = append(names, word)
			name := strings.Join(names, " ")
			if _, listed := catalogue[name]; listed && (name != signalResource || option(arguments, "--status") != "FAILURE") {
				at.add(Step{Call: name})
			}
		}
	}
}

var awsValued = regexp.MustCompile(`^--(region|profile|output|query|endpoint-url|color|ca-bundle|cli-(read|connect)-timeout|cli-binary-format)$`)

// option is the value of the last of these options, or empty.
func option(arguments []string, names ...string) string {
	value := ""
	for i, word := range arguments {
		for _, name := range names {
			rest, has := strings.CutPrefix(word, name)
			switch {
			case !has:
			case rest == "" && i+1 < len(arguments):
				value = arguments[i+1]
			case strings.HasPrefix(rest, "="):
				value = rest[1:]
			case len(name) == 2:
				value = rest
			}
		}
	}
	return value
}

// signalsFailure is true of a handler's call, which a good boot never reaches.
func signalsFailure(arguments []string) bool {
	code := option(arguments, "-e", "--exit-code")
	return code != "" && code != "0" && strings.Trim(code, "0123456789") == "" || strings.EqualFold(option(arguments, "-s", "--success"), "false")
}

var logicalIDs = regexp.MustCompile(`^[\w.,\- ]+$`)

func initRun(arguments []string) InitRun {
	name := func(text string) string {
		if len(text) > maxNameSize || !logicalIDs.MatchString(text) {
			return Unknown
		}
		return text
	}
	stack := option(arguments, "-s", "--stack")
	if _, rest, isID := strings.Cut(stack, ":stack/"); isID {
		stack, _, _ = strings.Cut(rest, "/")
	}
	return InitRun{
		Stack: Digest(stack), Resource: name(option(arguments, "-r", "--resource")),
		// Its option parser takes any unambiguous start of a name.
		Sets: name(cmp.Or(option(arguments, "-c", "--configsets", "--configset", "--config"), "default")),
	}
}

var (
	inlineOption = map[Language]*regexp.Regexp{
		Shell: regexp.MustCompile(`^-[a-z]*c[a-z]*$`), Python: regexp.MustCompile(`^-[a-zA-Z]*c$`),
		PowerShell: regexp.MustCompile(`(?i)^-c(ommand)?$`), Batch: regexp.MustCompile(`(?i)^/[ck]$`),
	}
	valuedOption = regexp.MustCompile(`(?i)^([-+][a-z]*o|-(executionpolicy|ep|ex|exec|windowstyle|inputformat|outputformat|version))$`)
)

// interpreter reads what a shell or Python is given to run.
func (r *Reader) interpreter(language Language, arguments []string, input *Text, at site) {
	for i := 0; i < len(arguments); i++ {
		word, rest := arguments[i], arguments[i+1:]
		switch {
		case inlineOption[language].MatchString(word) && len(rest) > 0:
			if language == Shell || language == Python {
				rest = rest[:1]
			}
			r.read(language, at.text(strings.Join(rest, " ")), at)
			return
		case language != Python && valuedOption.MatchString(word) && !strings.EqualFold(word, "-nologo"):
			i++
		case strings.HasPrefix(word, "-"), language == Batch:
		case language == PowerShell && !strings.HasSuffix(strings.ToLower(word), ".ps1"):
			r.read(language, at.text(strings.Join(arguments[i:], " ")), at)
			return
		default:
			at.add(Step{Run: pathOf(word)})
			return
		}
	}
	if input != nil {
		r.read(language, *input, at)
	}
}

func startsUnits(arguments []string, at site) {
	starts := func(word string) bool { return word == "start" || word == "restart" || word == "--now" }
	if !slices.ContainsFunc(arguments, starts) || slices.Contains(arguments, "--no-block") {
		return
	}
	for _, word := range arguments {
		if !starts(word) && word != "enable" && !strings.HasPrefix(word, "-") {
			at.add(Step{Run: pathOf(strings.TrimSuffix(path.Base(word), ".service") + ".service")})
		}
	}
}
