//go:build integration

package cloudinit_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

var profile = aws.Credentials{AccessKeyID: "DUMMYKEY", SecretAccessKey: "dummy/secret+", SessionToken: "dummy/token=="}

// loopbackAWS is the metadata service and the queue. It fails its first request, as a young network does.
type loopbackAWS struct {
	sync.Mutex
	requests  int
	messages  []string
	lastAgent string
	onMessage func()
}

func (s *loopbackAWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	s.requests++
	body, _ := io.ReadAll(r.Body)
	hasToken := r.Header.Get("X-aws-ec2-metadata-token") == "session"
	switch {
	case s.requests == 1:
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.Method == http.MethodPut && r.URL.Path == "/latest/api/token":
		fmt.Fprint(w, "session")
	case hasToken && strings.HasSuffix(r.URL.Path, "/security-credentials/"):
		fmt.Fprint(w, "web")
	case hasToken && strings.HasSuffix(r.URL.Path, "/security-credentials/web"):
		fmt.Fprintf(w, "{\n \"AccessKeyId\" : %q,\n \"SecretAccessKey\" : %q,\n \"Token\" : %q\n}", profile.AccessKeyID, profile.SecretAccessKey, profile.SessionToken)
	case isSigned(r, body):
		var message struct{ MessageBody string }
		if json.Unmarshal(body, &message) != nil {
			form, _ := url.ParseQuery(string(body))
			message.MessageBody = form.Get("MessageBody")
		}
		s.messages = append(s.messages, message.MessageBody)
		s.lastAgent = strings.ToLower(r.UserAgent())
		s.onMessage()
		fmt.Fprint(w, "{}")
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

// isSigned signs the request again with the SDK, and compares.
func isSigned(r *http.Request, body []byte) bool {
	signed := regexp.MustCompile(`SignedHeaders=([^,]+)`).FindStringSubmatch(r.Header.Get("Authorization"))
	at, err := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	if signed == nil || err != nil {
		return false
	}
	again, _ := http.NewRequest(r.Method, "http://"+r.Host+r.URL.Path, nil)
	for name := range strings.SplitSeq(signed[1], ";") {
		if name != "host" {
			again.Header.Set(name, r.Header.Get(name))
		}
	}
	err = v4.NewSigner().SignHTTP(r.Context(), profile, again, fmt.Sprintf("%x", sha256.Sum256(body)), "sqs", "eu-west-1", at)
	return err == nil && again.Header.Get("Authorization") == r.Header.Get("Authorization")
}

func TestSelfReportIsSignedAndRetriedWithWhateverTheImageHas(t *testing.T) {
	for _, tools := range []string{"aws", "curl", "python3"} {
		t.Run(tools, func(t *testing.T) {
			t.Parallel()
			server := &loopbackAWS{}
			endpoint := httptest.NewServer(server)
			defer endpoint.Close()
			root := files{
				"run/cloud-init/status.json": "",
				"probe.sh":                   cloudinit.Probe{WaitSeconds: 1}.Script(cloudinit.Linux),
				// The sender adds folders to PATH, so the other tools are hidden from its look-up instead.
				"settings": "AMIROLL_INSTANCE=" + instance + " AMIROLL_REGION=eu-west-1 AMIROLL_TIMEOUT=60 AMIROLL_QUEUE=" + endpoint.URL + "/111122223333/gate\n" +
					"command() { case $2 in " + map[string]string{"aws": "aws | python3", "curl": "curl", "python3": "python3"}[tools] + ") ;; *) return 1 ;; esac; }\n",
			}.write(t)
			server.onMessage = func() {
				for path, text := range (files{}).finished() {
					writeFile(t, root+"/"+path, text)
				}
			}
			program(t, tools)
			sender := exec.Command("sh", "../../terraform/files/report.sh", root)
			sender.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "AMIROLL_ROOT=" + root, "AWS_EC2_METADATA_SERVICE_ENDPOINT=" + endpoint.URL}
			output, err := sender.CombinedOutput()
			if err != nil || len(server.messages) != 2 || strings.Count(string(output), "could not send") != 1 || !strings.HasPrefix(server.lastAgent, strings.TrimSuffix(tools, "3")) {
				t.Fatalf("%v, with messages %q\n%s", err, server.messages, output)
			}
			for i, want := range []string{"timed-out still-running", "passed"} {
				sent, err := cloudinit.ParseSelfReport(server.messages[i], "AROAWEB:"+instance)
				if err != nil || verdictOf(sent.Report) != want {
					t.Errorf("message %d: %v\n%s", i, err, server.messages[i])
				}
			}
		})
	}
}

// selfReportPart fills in the template as Terraform's templatefile does.
func selfReportPart(t *testing.T) string {
	packed := func(name string) string {
		dropped := regexp.MustCompile(`replace\(local.scripts\["` + name + `"\], "/(.*)/", ""\)`).FindStringSubmatch(readFile(t, "../../terraform/self_report.tf"))[1]
		text := regexp.MustCompile(strings.ReplaceAll(dropped, `\\`, `\`)).ReplaceAllString(readFile(t, "../../terraform/files/"+name), "")
		return encoded(compressed(text))
	}
	part := strings.NewReplacer("${probe}", packed("probe.sh"), "${sender}", packed("report.sh"),
		"${queue_url}", "http://127.0.0.1:9/111122223333/gate", "${region}", "eu-west-1",
		"${ready_command}", "", "${tail}", "true", "${timeout_seconds}", "120",
	).Replace(readFile(t, "../../terraform/files/report.yaml.tftpl"))
	if strings.Contains(part, "${") || worstFinding(part) != "" || len(part) > 12000 {
		t.Fatalf("the part has an unknown variable or a lint finding (%s), or is too large at %d bytes", worstFinding(part), len(part))
	}
	return part
}

// standIns replace the programs that would use the network or systemd, inside the guest.
const standIns = `export AWS_EC2_METADATA_SERVICE_ENDPOINT=http://127.0.0.1:9
mkdir /tmp/bin; export PATH=/tmp/bin:$PATH
printf '#!/bin/sh\necho stand-in\n' >/tmp/bin/curl
printf '#!/bin/sh\ncp /run/amiroll/report /case/new; mv /case/new /case/report\n' >/tmp/bin/aws
printf '#!/bin/sh\necho "$*" >>/case/systemctl\n' >/tmp/bin/systemctl
chmod +x /tmp/bin/*
`

func TestSelfReportRunsBesideTheUsersOwnCloudConfig(t *testing.T) {
	t.Parallel()
	userData := multipart(config, goodConfig+"bootcmd: [exit 7]\n", config, selfReportPart(t))
	run := playGuest(t, userData, standIns+"boot; until grep -qs state=finished /case/report; do sleep 0.2; done", "")
	sent, err := cloudinit.ParseSelfReport(run.read("report"), "AROAWEB:"+instance)
	must(t, err)
	if finding := cloudinit.Judge(sent.Report, instance); finding.Module != "bootcmd" || !run.has("ran") {
		t.Errorf("the user's commands were replaced, or their failure hidden: %+v", finding)
	}
}

func TestSelfReportUnderstandsARefusedSignal(t *testing.T) {
	t.Parallel()
	userData := multipart(script, errexit+signal+"\n", config, selfReportPart(t))
	run := playGuest(t, userData, standIns+"boot; until grep -qs state=finished /case/report; do sleep 0.2; done", "")
	if report := parse(t, run.read("report")); verdictOf(report) != "passed" || len(report.Errors) == 0 {
		t.Errorf("%s from\n%s", verdictOf(report), report.Encode())
	}
}

func TestSelfReportUnitCannotHoldUpTheBoot(t *testing.T) {
	t.Parallel()
	program(t, "systemd-analyze")
	run := playGuest(t, selfReportPart(t), standIns+`mkdir -p /run/systemd/system; boot
		cp /opt/packages/lib/systemd/system/cloud-*.service /opt/packages/lib/systemd/system/cloud-*.target /run/systemd/system/
		cp /run/systemd/system/amiroll-report.service /case/unit
		systemd-analyze verify --man=no amiroll-report.service cloud-final.service >/case/verify 2>&1 || echo failed >>/case/verify`, "")
	if verify := run.read("verify"); regexp.MustCompile(`amiroll|cycle|failed\n`).MatchString(verify) {
		t.Errorf("systemd-analyze verify:\n%s", verify)
	}
	if unit := run.read("unit"); !strings.Contains(unit, "Type=simple") || strings.Contains(unit, "After=") ||
		!strings.Contains(run.read("systemctl"), "start --no-block amiroll-report.service") {
		t.Errorf("the unit waits, or is waited for:\n%s\n%s", unit, run.read("systemctl"))
	}
}
