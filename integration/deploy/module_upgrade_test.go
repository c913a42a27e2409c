//go:build integration

package deploy

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/store"
)

// releasedModule is the commit whose installs must take today's module.
const releasedModule = "93b18d6"

var queueNames = []string{"amiroll-gate", "amiroll-gate-dead-letters", "amiroll-events-dead-letters"}

func TestTheModuleAppliesOverTheReleasedOne(t *testing.T) {
	t.Parallel()
	ctx, motoURL := t.Context(), startMoto(t)
	control := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if request, _ := io.ReadAll(r.Body); bytes.Contains(request, []byte(`"delete"`)) {
			t.Errorf("an apply sent %s", request)
		}
		_, _ = io.WriteString(w, `{"gate_concurrency": 500}`)
	}))
	t.Cleanup(control.Close)
	queues := sqs.NewFromConfig(configFor(motoURL))
	send := func(name string) {
		if _, err := queues.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: new(motoURL + "/123456789012/" + name), MessageBody: &name}); err != nil {
			t.Error(err)
		}
	}
	// moto would hand a later message to the function, which it cannot run.
	rest := proxyTo(t, inFrontOf(t, motoURL, control.URL))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.Contains(r.URL.Path, "event-source-mappings") {
			send(queueNames[0])
		}
		rest.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	i := &install{workspace: newWorkspace(t, "upgrade.tf").withProvider(front.URL), moto: configFor(motoURL)}
	i.withReleasedModule()
	i.withPackages("released")
	i.terraform("init")
	i.terraform("apply", "-auto-approve")

	table, key := store.New(i.moto, "amiroll"), store.Key{Partition: store.StatePartition, Sort: "workload#api"}
	check(t, store.Save(ctx, table, &store.Record[string]{Key: key, Value: "kept"}))
	check(t, cloud.New(i.moto).PutParameter(ctx, pinName, movedImage))
	for _, name := range queueNames[1:] {
		send(name)
	}
	expectRecord := func(when string) {
		if record, err := store.Get[string](ctx, table, key); err != nil || record.Value != "kept" {
			t.Fatalf("%s, the table's record is %+v: %v", when, record, err)
		}
	}

	check(t, os.RemoveAll(filepath.Join(i.folder, "module")))
	i.withModule().withPackages("today")
	i.terraform("init")

	// The table's stack still has DeletionPolicy: Delete, which this apply unsets in the same breath.
	output, err := i.command("terraform", "apply", "-auto-approve", "-var=use_existing_table=true", "-target=module.amiroll.aws_cloudformation_stack.table").CombinedOutput()
	expectRecord("after a change to use_existing_table")
	if err == nil || !strings.Contains(strings.Join(strings.Fields(string(output)), " "), "Unset use_existing_table") {
		t.Errorf("the change was not refused with its remedy:\n%s", lastPart(string(output)))
	}

	for _, r := range i.plan() {
		if slices.Contains(r.Change.Actions, "delete") {
			t.Errorf("the upgrade would %v %s.%s.%s[%v]", r.Change.Actions, r.Module, r.Type, r.Name, r.Index)
		}
	}
	i.terraform("apply", "saved")
	expectRecord("after the upgrade")
	i.expectPinMoved(ctx, "after the upgrade")
	for _, name := range queueNames {
		got, err := queues.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: new(motoURL + "/123456789012/" + name)})
		if check(t, err); len(got.Messages) != 1 || aws.ToString(got.Messages[0].Body) != name {
			t.Errorf("after the upgrade, %s holds %+v", name, got.Messages)
		}
	}
}

func (w *workspace) withReleasedModule() {
	w.t.Helper()
	packed := succeed(w.t, command(w.t, inRepository(w.t), nil, "git", "archive", "--format=zip", releasedModule+":terraform"))
	files, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	check(w.t, err)
	check(w.t, os.CopyFS(filepath.Join(w.folder, "module"), files))
}

// withPackages writes zips that differ by release. moto runs none of them.
func (w *workspace) withPackages(release string) {
	w.t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.Create(release)
	check(w.t, err)
	check(w.t, archive.Close())
	check(w.t, os.MkdirAll(filepath.Join(w.folder, "packages"), 0o755))
	for _, name := range functionNames {
		writeFile(w.t, filepath.Join(w.folder, "packages", name+".zip"), packed.String())
	}
}
