//go:build integration

// Package deploy tests what is deployed, with the real programs: Terraform and its AWS provider, moto, and AWS's
// Lambda emulator. Everything listens on loopback. Run it with make test-integration.
package deploy

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// inRepository is the absolute path of a file of the checkout.
func inRepository(t *testing.T, elements ...string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(append([]string{"..", ".."}, elements...)...))
	check(t, err)
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(content), 0o644))
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	check(t, err)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH: run these tests with make test-integration, which installs it", name)
	}
	return path
}

// command prepares a program that can reach no AWS account: it has none of the caller's settings, and dummy
// credentials for an endpoint on loopback. Later variables win.
func command(t *testing.T, folder string, variables []string, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program(t, name), args...)
	cmd.Dir = folder
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "AWS_") || strings.HasPrefix(variable, "TF_") || strings.HasPrefix(variable, "GIT_")
	})
	cmd.Env = slices.Concat(inherited, []string{
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_ENDPOINT_URL=http://" + freeAddress(t), "TF_CLI_CONFIG_FILE=" + os.DevNull, "TF_INPUT=0", "CHECKPOINT_DISABLE=1",
	}, variables)
	return cmd
}

// succeed runs the command and returns its standard output.
func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s\n%s", strings.Join(cmd.Args, " "), err, lastPart(stdout.String()), stderr.String())
	}
	return stdout.String()
}

// fail runs a command that must fail, and returns its errors with the line breaks taken out.
func fail(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err == nil {
		t.Fatalf("%s succeeded", strings.Join(cmd.Args, " "))
	}
	return strings.Join(strings.Fields(stderr.String()), " ")
}

func lastPart(text string) string { return text[max(0, len(text)-6000):] }

// background starts a program that is stopped, with its children, when the test ends. It returns a reader of the
// output so far.
func background(t *testing.T, cmd *exec.Cmd) func() string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	check(t, err)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		late := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
		_ = cmd.Wait()
		late.Stop()
		check(t, log.Close())
	})
	return func() string { return string(readFile(t, log.Name())) }
}

// eventually fails the test with what explain returns, unless done comes true in time.
func eventually(t *testing.T, limit time.Duration, done func() bool, explain func() string) {
	t.Helper()
	for deadline := time.Now().Add(limit); !done(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up after %s:\n%s", limit, lastPart(explain()))
		}
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().String()
}

func awaitListener(t *testing.T, address string, output func() string) {
	t.Helper()
	// One answer may come from freeAddress's own listener, which a process that another test is starting holds for a moment.
	answered := false
	eventually(t, 2*time.Minute, func() bool {
		connection, err := net.Dial("tcp", address)
		before := answered
		answered = err == nil && connection.Close() == nil
		return before && answered
	}, output)
}
