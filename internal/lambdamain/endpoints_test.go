package lambdamain

import (
	"encoding/pem"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/store"
)

var emptyTable = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") })

// readTable makes one call, once, as a function would.
func readTable(t *testing.T, edit func(*aws.Config)) error {
	cfg, found, err := configure(slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	cfg.RetryMaxAttempts = 1
	edit(&cfg)
	_, err = store.New(cfg, found.Table).Overrides(t.Context())
	return err
}

func TestACABundleIsTrusted(t *testing.T) {
	server := httptest.NewUnstartedServer(emptyTable)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	bundle := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{bundle: "", "": "certificate", bundle + ".missing": "ca.pem.missing"} {
		setEnvironment(t)
		t.Setenv("AWS_ENDPOINT_URL", server.URL)
		t.Setenv("AWS_CA_BUNDLE", path)
		if err := readTable(t, func(*aws.Config) {}); (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("with the bundle %q: got %v", path, err)
		}
	}
}

// diverted sends every request to a local server, and notes which host it was meant for.
type diverted struct {
	server *httptest.Server
	host   string
}

func (d *diverted) Do(request *http.Request) (*http.Response, error) {
	d.host = request.URL.Host
	request.URL.Scheme, request.URL.Host = "http", d.server.Listener.Addr().String()
	return d.server.Client().Do(request)
}

func TestFIPSEndpointsAreUsedWhenAskedFor(t *testing.T) {
	client := &diverted{server: httptest.NewServer(emptyTable)}
	defer client.server.Close()
	for setting, want := range map[string]string{"true": "dynamodb-fips.us-east-1.amazonaws.com", "false": "dynamodb.us-east-1.amazonaws.com"} {
		setEnvironment(t)
		t.Setenv("AWS_REGION", "us-east-1")
		t.Setenv("AWS_ENDPOINT_URL", "")
		t.Setenv("AWS_USE_FIPS_ENDPOINT", setting)
		if err := readTable(t, func(cfg *aws.Config) { cfg.HTTPClient = client }); err != nil || client.host != want {
			t.Errorf("with %s: called %s, %v", setting, client.host, err)
		}
	}
}
