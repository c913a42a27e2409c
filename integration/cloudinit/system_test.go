//go:build integration

// Package cloudinit_test runs the real probes: against Debian's cloud-init, PowerShell and a queue on loopback.
package cloudinit_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

const instance = "i-0123456789abcdef0"

// debianPackages are cloud-init and the Python modules that it imports, on Debian 12.
var debianPackages = []string{
	"cloud-init", "python3-attr", "python3-blinker", "python3-certifi", "python3-chardet", "python3-charset-normalizer",
	"python3-configobj", "python3-idna", "python3-jinja2", "python3-json-pointer", "python3-jsonpatch", "python3-jsonschema",
	"python3-markupsafe", "python3-netifaces", "python3-oauthlib", "python3-pyrsistent", "python3-requests",
	"python3-serial", "python3-six", "python3-urllib3", "python3-yaml",
}

// unpackedPackages downloads the packages into .tools once, and installs nothing.
var unpackedPackages = sync.OnceValues(func() (string, error) {
	target, err := filepath.Abs("../../.tools/cloud-init")
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(target); err == nil {
		return target, nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(target), "download")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(work) }()
	const script = `apt-get download "$@"
		for package in *.deb; do dpkg -x "$package" root; done
		/usr/bin/python3 -m compileall -q root/usr/lib/python3`
	fetch := exec.Command("sh", append([]string{"-ec", script, "sh"}, debianPackages...)...)
	fetch.Dir = work
	if output, err := fetch.CombinedOutput(); err != nil {
		return "", fmt.Errorf("fetching cloud-init needs Debian 12 with python3, after apt-get update: %w\n%s", err, output)
	}
	return target, os.Rename(filepath.Join(work, "root"), target)
})

// guestRun is the folder in which a throwaway system left its results.
type guestRun string

func (g guestRun) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(string(g), name))
	return string(text)
}

func (g guestRun) has(name string) bool {
	_, err := os.Stat(filepath.Join(string(g), name))
	return !errors.Is(err, os.ErrNotExist)
}

// playGuest plays a scenario of testdata/guest.sh's verbs in new namespaces, with no network.
func playGuest(t *testing.T, userData, scenario, readyCommand string) guestRun {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Fatal("making namespaces for cloud-init needs root")
	}
	packages, err := unpackedPackages()
	must(t, err)
	namespace, err := os.Readlink("/proc/self/ns/mnt")
	must(t, err)

	folder := t.TempDir()
	for name, text := range map[string]string{
		"guest.sh":         readFile(t, "testdata/guest.sh"),
		"cfn-signal":       readFile(t, "testdata/cfn-signal"),
		"cfn-init":         readFile(t, "testdata/cfn-init"),
		"scenario.sh":      scenario,
		"user-data":        userData,
		"probe-now.sh":     cloudinit.Probe{Tail: true, ReadyCommand: readyCommand}.Script(cloudinit.Linux),
		"probe-waiting.sh": cloudinit.Probe{WaitSeconds: 600, Tail: true, ReadyCommand: readyCommand}.Script(cloudinit.Linux),
	} {
		writeFile(t, filepath.Join(folder, name), text)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	guest := exec.CommandContext(ctx, "unshare", "--mount", "--propagation", "private", "--net", "--uts", "--ipc",
		"--pid", "--fork", "--kill-child", "sh", "testdata/isolate.sh", folder, packages, namespace)
	if output, err := guest.CombinedOutput(); err != nil {
		t.Fatalf("the guest failed: %v\n%s", err, output)
	}
	return guestRun(folder)
}

// parse also holds the probe and the encoder to one format.
func parse(t *testing.T, output string) cloudinit.Report {
	t.Helper()
	report, err := cloudinit.ParseReport(output)
	if err != nil || report.Encode() != output {
		t.Fatalf("the report does not survive a round trip (%v):\n%s\nbecame\n%s", err, output, report.Encode())
	}
	return report
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	must(t, err)
	return path
}
