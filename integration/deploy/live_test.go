//go:build integration

package deploy

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/policy"
)

// withLive copies the conformance run's Terraform into a folder of the workspace, and gives it another source for the module.
func (w *workspace) withLive(folder, module string) *workspace {
	w.t.Helper()
	check(w.t, os.MkdirAll(filepath.Join(w.folder, folder), 0o755))
	for _, name := range []string{"main.tf", "versions.tf", "group.yaml"} {
		text := string(readFile(w.t, inRepository(w.t, "integration", "live", name)))
		writeFile(w.t, filepath.Join(w.folder, folder, name), strings.ReplaceAll(text, "../../terraform", module))
	}
	return w
}

// The run's own tests play Terraform, so only this executes its main.tf.
func TestTheConformanceRunsTerraformAppliesAndIsDestroyed(t *testing.T) {
	t.Parallel()
	var requests sync.Map
	control := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		payload, _ := io.ReadAll(r.Body) // Decode refuses one that is cut short.
		request, err := api.Decode(payload)
		if err != nil || !strings.Contains(r.URL.Path, "amiroll-live-control") {
			t.Errorf("%s was sent %s: %v", r.URL.Path, payload, err)
		}
		requests.Store(request.Action, request)
		_, _ = io.WriteString(w, `{"gate_concurrency": 500}`)
	}))
	t.Cleanup(control.Close)
	lastRequest := func(action string) api.Request {
		stored, _ := requests.Load(action)
		request, _ := stored.(api.Request)
		return request
	}
	ctx, moto := t.Context(), startMoto(t)
	client := cloud.New(configFor(moto))
	w := (&workspace{t: t, folder: t.TempDir()}).withModule().withLive(".", "./module")
	writeFile(t, filepath.Join(w.folder, "moto_override.tf"), string(readFile(t, "testdata/live_override.tf")))
	w.withProvider(inFrontOf(t, moto, control.URL)).withPackages("today")
	w.terraform("init")
	w.terraform("apply", "-auto-approve")

	var images map[string]string
	check(t, json.Unmarshal([]byte(w.terraform("output", "-json", "images")), &images))
	if distinct := slices.Compact(slices.Sorted(maps.Values(images))); len(distinct) != 4 {
		t.Errorf("the images are %v", images)
	}
	for _, name := range []string{"amiroll-live", "amiroll-trial"} {
		stack, err := client.Stack(ctx, name)
		if check(t, err); stack == nil || stack.Status != "CREATE_COMPLETE" {
			t.Errorf("the stack %s is %+v", name, stack)
		}
	}
	texts, err := client.Policies(ctx)
	if check(t, err); len(policy.Load(texts).Policies["live-test"].Select.Stacks) != 1 {
		t.Errorf("the stored policies are %v", texts)
	}
	groups, err := client.GroupsNamed(ctx, append(lastRequest(api.ActionWait).Groups, "amiroll-trial-empty"))
	if check(t, err); len(groups) != 2 {
		t.Errorf("of the group that was waited for and the empty one, there are %+v", groups)
	}

	w.terraform("destroy", "-auto-approve")
	if !lastRequest(api.ActionDetach).Destroying() {
		t.Error("the destroy did not detach")
	}
	groups, err = client.AllGroups(ctx, 10)
	check(t, err)
	tables, err := dynamodb.NewFromConfig(configFor(moto)).ListTables(ctx, nil)
	if check(t, err); len(groups)+len(tables.TableNames) > 0 {
		t.Errorf("the destroy left %+v and the tables %v", groups, tables.TableNames)
	}
}
