package wording

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command words a command line of amiroll's for a message, in backticks, as in `amiroll status web`.
// The subject is a workload or an image, and may be empty. A shell passes it and each flag on as one word.
func Command(action, subject string, flags ...string) string {
	words := []string{"amiroll", action}
	switch {
	case subject == "":
		words = append(words, flags...)
	case strings.HasPrefix(subject, "-"):
		words = slices.Concat(words, flags, []string{"--", subject})
	default:
		words = slices.Concat(words, []string{subject}, flags)
	}
	return "`" + shellLine(words) + "`"
}

// Change is Command for an action that needs a reason, as in `amiroll refresh web --reason WHY`.
func Change(action, subject string, flags ...string) string {
	return Command(action, subject, append(slices.Clip(flags), "--reason", "WHY")...)
}

// ForWorkload fills a name into the `amiroll status WORKLOAD` of a text that was written for any workload.
func ForWorkload(text, workload string) string {
	return strings.ReplaceAll(text, Command("status", "WORKLOAD"), Command("status", cmp.Or(workload, "WORKLOAD")))
}

var commandParts = regexp.MustCompile("(`amiroll [a-z]+[^`]*?)( -- [^`]*`|`)")

// WithFlags adds flags to each Command in a text, so that it reaches the install that the text came from.
func WithFlags(text string, flags ...string) string {
	if len(flags) == 0 {
		return text
	}
	return commandParts.ReplaceAllStringFunc(text, func(command string) string {
		parts := commandParts.FindStringSubmatch(command)
		if strings.Count(parts[1], "'")%2+strings.Count(parts[1], `"`)%2 > 0 {
			// That "--" is within a quoted name.
			parts[1], parts[2] = strings.TrimSuffix(command, "`"), "`"
		}
		return parts[1] + " " + shellLine(flags) + parts[2]
	})
}

func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// A backtick would seem to end the command, so it is spelt by its code.
		parts := strings.Split(word, "`")
		for j, part := range parts {
			// Only a null byte cannot be quoted, and no name holds one.
			parts[j], _ = syntax.Quote(part, syntax.LangBash)
		}
		quoted[i] = strings.Join(parts, `$'\x60'`)
	}
	return strings.Join(quoted, " ")
}
