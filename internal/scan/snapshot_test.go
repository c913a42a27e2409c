package scan

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestNoChangeGetsPastTheSnapshot(t *testing.T) {
	a, err := account.New(&scenario.Scenario{Start: time.Now(), RunFor: time.Hour}, account.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	err = cloud.New(newSnapshot().behind(a.Config("scanner"))).DetachHook(t.Context(), "web")
	if err == nil || !strings.Contains(err.Error(), "only reads") || len(a.Gateway.Counts()) > 0 {
		t.Errorf("got %v after the calls %v", err, a.Gateway.Counts())
	}
}
