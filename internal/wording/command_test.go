package wording

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestACommandReadsAsItIsTyped(t *testing.T) {
	for got, want := range map[string]string{
		ForWorkload("See `amiroll status WORKLOAD`.", "a b"):                            "See `amiroll status 'a b'`.",
		WithFlags(Command("status", "-a")+Command("status", "a -- b"), "--region", "r"): "`amiroll status --region r -- -a``amiroll status 'a -- b' --region r`",
		Command("doctor", ""):                      "`amiroll doctor`",
		Change("refresh", "web", "--image", "AMI"): "`amiroll refresh web --image AMI --reason WHY`",
		Change("resume", "--all"):                  "`amiroll resume --reason WHY -- --all`",
		WithFlags("Run `amiroll status web`, or `amiroll doctor`.", "--profile", "my prod"): "Run `amiroll status web --profile 'my prod'`, or `amiroll doctor --profile 'my prod'`.",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAShellTakesAnyNameAsOneWord(t *testing.T) {
	for _, name := range []string{"my group", "a;b", "it's", `"$HOME"`, "$(date)", "a`date`b", "`", "*", "~", "#1", "a\\", "{a,b}", "größe", "a\nb"} {
		command := Command("status", name)
		if strings.Count(command, "`") != 2 {
			t.Errorf("%s does not end at its second backtick", command)
		}
		file, err := syntax.NewParser().Parse(strings.NewReader(strings.Trim(command, "`")), "")
		if err != nil || len(file.Stmts) != 1 {
			t.Fatalf("%s is not one command: %v", command, err)
		}
		words, err := expand.Fields(nil, file.Stmts[0].Cmd.(*syntax.CallExpr).Args...)
		if !slices.Equal(words, []string{"amiroll", "status", name}) {
			t.Errorf("%s gives %q, %v", command, words, err)
		}
	}
}
