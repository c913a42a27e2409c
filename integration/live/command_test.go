//go:build unix

package main

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// process prepares the command in a process group of its own, as a shell would, with nothing of the caller's AWS settings.
func (r *rig) process(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(r.binaryAs(name), append([]string{"-terraform", r.terraform.program, "-from", r.terraform.folder, "-out", r.folder}, args...)...)
	cmd.Env = []string{
		"AWS_ENDPOINT_URL=" + r.url, "AWS_REGION=" + sim.Region, "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = r.in, r, r, &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func exitOf(cmd *exec.Cmd) int {
	_ = cmd.Run() // Its state says how it went.
	return cmd.ProcessState.ExitCode()
}

func TestTheCommandAsksAndThenRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t, false)
	r.Same([]any{exitOf(r.process("test-live")), exitOf(r.process("test-live", "-part", "stacks")), r.commands()}, []any{1, 2, ""})
	r.Says(r.printed(), "run it in a terminal")

	r.in = strings.NewReader(sim.Account + "\r\n")
	r.Same([]any{exitOf(r.process("test-live-in-terminal", "-part", "templates")), r.commands()}, []any{0, wholeRun})
	r.Says(r.printed(), "in account 123456789012, region us-east-1")
	r.Says(r.printed(), "test-live: passed.")
	r.expectNothingLeft()
}

func TestASignalDuringAnUpdateEndsInACleanUpThatASecondDoesNotStop(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		r := newRig(t, false)
		cmd, once := r.process("test-live-in-terminal", "-part", "rollouts"), sync.Once{}
		send := func() { _ = syscall.Kill(-cmd.Process.Pid, signal) } // The exit code shows that it came.
		cleaning := make(chan struct{})
		closeCleaning := sync.OnceFunc(func() { close(cleaning) })
		r.onOutput = func(text string) {
			if strings.Contains(text, "== clean-up") {
				closeCleaning()
			}
		}
		r.onCall = func(string, http.ResponseWriter) bool {
			updating := false
			r.server.With(func(a *account.Account) {
				stack := a.Stacks.Stack(rolledStack)
				updating = stack != nil && stack.Status == "UPDATE_IN_PROGRESS"
			})
			if updating {
				once.Do(func() { send(); <-cleaning })
			}
			return false
		}
		r.onVerb = func(verb string) error {
			if verb == "destroy" {
				send()
			}
			return nil
		}
		r.Same([]any{exitOf(cmd), r.commands()}, []any{130, wholeRun})
		r.Same([]string{r.row("refused-signal"), r.row("signal-while-held")}, []string{"holds refused-signal the boot passes the boot passes", "not tried signal-while-held counted"})
		r.expectNothingLeft()
	}
}

func TestAnInterruptReachesTerraformOnceAndItsWorkIsDestroyed(t *testing.T) {
	t.Parallel()
	r := newRig(t, false)
	cmd, interrupted := r.process("test-live-in-terminal"), make(chan struct{}, 2)
	r.onVerb = func(verb string) (err error) {
		switch verb {
		case "apply":
			err = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
			<-interrupted
		case "interrupted":
			interrupted <- struct{}{}
		}
		return err
	}
	r.Same([]any{exitOf(cmd), r.commands()}, []any{130, "init apply interrupted destroy"})
	r.expectNothingLeft()
}
