"""Jupyter's own test suite for kernels, run on the installed edmlab kernel."""

import unittest
from typing import Any
from unittest import mock

import jupyter_kernel_test

PATIENCE_SECONDS = 300


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "edmlab"
    language_name = "go"
    file_extension = ".go"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oh")'
    code_generate_error = 'panic("no")'
    code_execute_result = [{"code": "6 * 7", "result": "42"}]
    code_display_data = [{"code": 'nb.Say("hello")', "mime": "text/markdown"}]
    code_inspect_sample = "strings.Repeat"
    completion_samples = [{"text": "strings.ToUpperS", "matches": ["ToUpperSpecial"]}]
    complete_code_samples = ["1", "func f() {}"]
    incomplete_code_samples = ["func f() {", "x :="]
    invalid_code_samples = ["x := := 1"]

    # The suite waits as little as 0.1 s for a message, which a busy machine can miss.

    def flush_channels(self) -> None:
        last = self.kc.kernel_info(reply=True, timeout=PATIENCE_SECONDS)["parent_header"]["msg_id"]
        while True:
            message = self.kc.get_iopub_msg(timeout=PATIENCE_SECONDS)
            if message["parent_header"].get("msg_id") == last and message["content"]["execution_state"] == "idle":
                return

    def get_non_kernel_info_reply(self, timeout: float | None = None) -> dict[str, Any] | None:
        return super().get_non_kernel_info_reply(PATIENCE_SECONDS)

    def execute_helper(self, code: str, **options: Any) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        get = self.kc.iopub_channel.get_msg
        with mock.patch.object(self.kc.iopub_channel, "get_msg", lambda timeout: get(PATIENCE_SECONDS)):
            return super().execute_helper(code, **options)


if __name__ == "__main__":
    unittest.main(verbosity=2)
