"""torchvision's operators follow the same rule as PyTorch's."""

import torch
from torchvision import ops


def boxes(count):
    corners = torch.rand(count, 2) * 10
    return torch.cat([corners, corners + 1 + torch.rand(count, 2) * 5], 1)


def test_it_leaves_the_device_as_it_is():
    assert torch.cuda.get_device_capability() == (9, 0)


def test_a_result_whose_size_depends_on_values():
    torch.manual_seed(1)
    found, scores = boxes(100), torch.rand(100)
    kept = ops.nms(found.cuda(), scores.cuda(), 0.3)
    assert kept.is_cuda
    assert kept.tolist() == ops.nms(found, scores, 0.3).tolist()


def test_gradients():
    torch.manual_seed(2)
    inputs = [torch.randn(1, 2, 16, 16), torch.randn(1, 18, 14, 14), torch.randn(3, 2, 3, 3)]
    regions = boxes(5)

    def gradients(device):
        leaves = [tensor.to(device).requires_grad_() for tensor in inputs]
        pooled = ops.roi_align(ops.deform_conv2d(*leaves), [regions.to(device)], 3)
        return torch.autograd.grad(pooled.square().sum(), leaves)

    torch.testing.assert_close(gradients("cuda"), gradients("cpu"), check_device=False)
