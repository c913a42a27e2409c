package lambdamain

import (
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// readOnlyBodies hides a request body's WriteTo. The SDK closes the body once the answer begins, after which its
// WriteTo fails where Read would just end. If net/http has not yet looked for the end, as when the process is short
// of CPU, it takes that for a failed write and drops the connection, and a call that worked is made again.
type readOnlyBodies struct{ aws.HTTPClient }

func (c readOnlyBodies) Do(request *http.Request) (*http.Response, error) {
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = struct{ io.ReadCloser }{request.Body}
	}
	return c.HTTPClient.Do(request)
}
