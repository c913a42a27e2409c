//go:build integration

package deploy

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// workspace is a folder outside the checkout in which Terraform runs.
type workspace struct {
	t         *testing.T
	folder    string
	variables []string
}

// newWorkspace has a file of testdata as its main.tf, with the given replacements made.
func newWorkspace(t *testing.T, file string, replacements ...string) *workspace {
	t.Helper()
	w := &workspace{t: t, folder: t.TempDir()}
	root := string(readFile(t, filepath.Join("testdata", file)))
	writeFile(t, filepath.Join(w.folder, "main.tf"), strings.NewReplacer(replacements...).Replace(root))
	return w
}

// withModule copies the module into the workspace, as ./module.
func (w *workspace) withModule() *workspace {
	w.t.Helper()
	check(w.t, os.CopyFS(filepath.Join(w.folder, "module"), os.DirFS(inRepository(w.t, "terraform"))))
	return w
}

var reattach = regexp.MustCompile(`TF_REATTACH_PROVIDERS='\{"[^"]+":(.*)\}'`)

// withProvider starts the AWS provider once for all of the workspace's commands. Left to itself, each command
// would hash its gigabyte and start it several times. Any call to AWS goes to the endpoint.
func (w *workspace) withProvider(endpoint string) *workspace {
	w.t.Helper()
	var variables []string
	if endpoint != "" {
		variables = []string{"AWS_ENDPOINT_URL=" + endpoint}
	}
	output := background(w.t, command(w.t, w.folder, variables, providerPlugin(w.t), "-debug"))
	eventually(w.t, 2*time.Minute, func() bool { return reattach.MatchString(output()) }, output)
	// With no host in the key, Terraform and OpenTofu each take it for their own registry's.
	w.variables = append(w.variables, `TF_REATTACH_PROVIDERS={"hashicorp/aws":`+reattach.FindStringSubmatch(output())[1]+`}`)
	return w
}

// providerPlugin finds the provider where conda-forge puts it: in a folder beside one on PATH.
func providerPlugin(t *testing.T) string {
	t.Helper()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if found, _ := filepath.Glob(filepath.Join(folder, "../plugins/*/hashicorp/aws/*/*/terraform-provider-aws*")); len(found) > 0 {
			return found[0]
		}
	}
	t.Fatal("the AWS provider was not found: run these tests with make test-integration, which installs it")
	return ""
}

func (w *workspace) command(name string, args ...string) *exec.Cmd {
	w.t.Helper()
	return command(w.t, w.folder, append([]string{"TF_CLI_ARGS=-no-color"}, w.variables...), name, args...)
}

func (w *workspace) terraform(args ...string) string {
	w.t.Helper()
	return succeed(w.t, w.command("terraform", args...))
}

func (w *workspace) terraformFails(args ...string) string {
	w.t.Helper()
	return fail(w.t, w.command("terraform", args...))
}

func (w *workspace) setVariables(values map[string]any) {
	w.t.Helper()
	text, err := json.Marshal(values)
	check(w.t, err)
	writeFile(w.t, filepath.Join(w.folder, "terraform.tfvars.json"), string(text))
}

// resource is one that a plan would create, with the values that are known.
type resource struct {
	Module           string `json:"module_address"`
	Mode, Type, Name string
	Index            any
	Change           struct {
		Actions []string
		After   map[string]any
	}
}

func (r resource) text(attribute string) string {
	text, _ := r.Change.After[attribute].(string)
	return text
}

type plan []resource

func (w *workspace) plan() plan {
	w.t.Helper()
	w.terraform("plan", "-out", "saved")
	var shown struct {
		Resources plan `json:"resource_changes"`
	}
	check(w.t, json.Unmarshal([]byte(w.terraform("show", "-json", "saved")), &shown))
	return shown.Resources
}

// of returns a module's resources of one type.
func (p plan) of(module, kind string) plan {
	var found plan
	for _, r := range p {
		if r.Module == module && r.Type == kind {
			found = append(found, r)
		}
	}
	return found
}
