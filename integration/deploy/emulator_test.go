//go:build integration

package deploy

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/amiroll/amiroll/internal/sandbox/account"
)

const emulatorPackage = "github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d"

// inPlainText is the function that runs with no logging settings, as all do in GovCloud and China.
const inPlainText = account.Control

// testUnderTheEmulator runs the functions as processes, each with the environment that the module plans for it.
// They are built for this machine, since the zips are for arm64.
func testUnderTheEmulator(t *testing.T, functions plan) {
	const target = "ami-0bbbbbbbbbbbbbbbb"
	bin := t.TempDir()
	succeed(t, command(t, inRepository(t), nil, "go", "build", "-o", bin+"/", "./functions/...", "./cmd/amiroll"))
	succeed(t, command(t, bin, []string{"GOBIN=" + bin}, "go", "install", emulatorPackage))

	address := freeAddress(t)
	endpoint, args := "http://"+address, []string{"sandbox", "testdata/emulator.yaml", "--listen", address, "--real-time"}
	logs := map[string]func() string{}
	for _, function := range functions {
		name, listens := function.Index.(string), freeAddress(t)
		logs[name] = background(t, command(t, bin, environmentOf(function, endpoint), filepath.Join(bin, "aws-lambda-rie"),
			"--runtime-interface-emulator-address", listens, "--runtime-api-address", freeAddress(t), filepath.Join(bin, name)))
		awaitListener(t, listens, logs[name])
		args = append(args, "--function", name+"=http://"+listens)
	}
	awaitListener(t, address, background(t, command(t, ".", nil, filepath.Join(bin, "amiroll"), args...)))

	client := lambda.NewFromConfig(configFor(endpoint))
	ask := func(request string) []byte {
		answer, err := client.Invoke(t.Context(), &lambda.InvokeInput{FunctionName: new("amiroll-control"), Payload: []byte(request)})
		if check(t, err); answer.FunctionError != nil {
			t.Fatalf("%s: %s: %s\n%s", request, aws.ToString(answer.FunctionError), answer.Payload, lastPart(logs[account.Control]()))
		}
		return answer.Payload
	}
	time.Sleep(2 * time.Second) // The scenario moves the alias after one.
	ask(`{"action": "refresh", "stacks": ["web"], "reason": "test"}`)
	var status []byte
	eventually(t, 4*time.Minute, func() bool {
		time.Sleep(time.Second)
		status = ask(`{"action": "status"}`)
		return workloadsIn(t, status)["web"].Phase == "current"
	}, func() string { return fmt.Sprintf("%s\n%s", logs[account.Roller](), status) })

	report := reportOf(t, endpoint)
	group := report.Groups[0]
	if !maps.Equal(group.InService, map[string]int{target: 2}) || group.Launched != 2 || group.MinInService != 2 || len(report.Violations) > 0 {
		t.Errorf("the rollout ended with %+v and the violations %v", group, report.Violations)
	}
	if answered := report.Calls["autoscaling:CompleteLifecycleAction"]; answered < 2 {
		t.Errorf("the gate answered %d hooks, want one per launch", answered)
	}
	for name, log := range logs {
		line := `(?m)^\{.*"function":"` + name + `"`
		if name == inPlainText {
			line = `(?m)^timestamp=\S+ level=INFO message="request taken" function=control .*action=refresh .*requestId=`
		}
		if !regexp.MustCompile(line).MatchString(log()) {
			t.Errorf("%s wrote no log line like %s:\n%s", name, line, lastPart(log()))
		}
	}
}

func environmentOf(function resource, endpoint string) []string {
	block := func(name string) map[string]any { return function.Change.After[name].([]any)[0].(map[string]any) }
	variables := []string{
		"AWS_ENDPOINT_URL=" + endpoint,
		// The sandbox tells the functions apart by their access key.
		fmt.Sprint("AWS_ACCESS_KEY_ID=", function.Index),
		fmt.Sprint("AWS_LAMBDA_FUNCTION_NAME=", function.text("function_name")),
		fmt.Sprint("AWS_LAMBDA_FUNCTION_TIMEOUT=", function.Change.After["timeout"]),
	}
	if function.Index != inPlainText {
		variables = append(variables, fmt.Sprint("AWS_LAMBDA_LOG_FORMAT=", block("logging_config")["log_format"]))
	}
	for name, value := range block("environment")["variables"].(map[string]any) {
		variables = append(variables, fmt.Sprint(name, "=", value))
	}
	return variables
}

func reportOf(t *testing.T, endpoint string) account.Report {
	t.Helper()
	response, err := http.Get(endpoint + "/_sandbox/report")
	check(t, err)
	defer func() { check(t, response.Body.Close()) }()
	var report account.Report
	check(t, json.NewDecoder(response.Body).Decode(&report))
	return report
}
