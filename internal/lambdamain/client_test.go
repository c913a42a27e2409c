package lambdamain

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// closedEarly is a body as the SDK leaves it when the answer overtakes the last look at it.
type closedEarly struct{ io.ReadCloser }

func (closedEarly) WriteTo(io.Writer) (int64, error) { return 0, io.EOF }

func TestABodyWhoseWriteToFailsStillGetsItsAnswer(t *testing.T) {
	setEnvironment(t)
	cfg, _, err := configure(slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	}))
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, closedEarly{io.NopCloser(strings.NewReader("call"))})
	if err != nil {
		t.Fatal(err)
	}
	response, err := cfg.HTTPClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err := io.ReadAll(response.Body); string(answer) != "call" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}
