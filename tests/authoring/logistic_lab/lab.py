# %% [markdown]
# # Lab: logistic regression
#
# Classify made-up flowers with the logistic function. ![The logistic function](sigmoid.svg)

# %%
import numpy as np
from helpers import load_flowers

measurements, species = load_flowers()


# %%
def add_bias(X):
    """Prepend a column of ones.

    >>> add_bias(np.array([[3.0]]))
    array([[1., 3.]])
    """
    ### SOLUTION
    return np.column_stack([np.ones(len(X)), X])
    ### TEMPLATE
    # # TODO: stack the columns
    # raise NotImplementedError
    ### END SOLUTION


# %%
def sigmoid(z):
    """The logistic function.

    >>> sigmoid(np.array([0.0, 1.0])).round(3)
    array([0.5  , 0.731])
    """
    ### SOLUTION
    return 1 / (1 + np.exp(-z))
    ### TEMPLATE
    # # TODO: use np.exp
    # raise NotImplementedError
    ### END SOLUTION


# %%
def predict(X, w):
    """The probability of class 1.

    >>> predict(np.array([[1.0, 2.0]]), np.array([1.0, -1.0])).round(3)
    array([0.269])
    """
    ### SOLUTION
    return sigmoid(X @ w)
    ### TEMPLATE
    # # TODO: use sigmoid
    # raise NotImplementedError
    ### END SOLUTION


# %%
def compute_loss(X, t, w):
    """The mean cross-entropy.

    >>> X, t = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0.0, 1.0])
    >>> round(float(compute_loss(X, t, np.array([0.0, 1.0]))), 3)
    0.41
    """
    ### SOLUTION
    y = predict(X, w)
    return -np.mean(t * np.log(y) + (1 - t) * np.log(1 - y))
    ### TEMPLATE
    # # TODO: use predict
    # raise NotImplementedError
    ### END SOLUTION


# %%
def compute_gradient(X, t, w):
    """The gradient of the loss.

    >>> X, t = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0.0, 1.0])
    >>> compute_gradient(X, t, np.array([0.0, 1.0])).round(3)
    array([ 0.19 , -0.119])
    """
    ### SOLUTION
    return X.T @ (predict(X, w) - t) / len(t)
    ### TEMPLATE
    # # TODO: use predict
    # raise NotImplementedError
    ### END SOLUTION


# %%
def take_gradient_step(X, t, w, rate):
    """The weights after one step of gradient descent.

    >>> X, t = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0.0, 1.0])
    >>> take_gradient_step(X, t, np.array([0.0, 1.0]), 0.5).round(3)
    array([-0.095,  1.06 ])
    """
    ### SOLUTION
    w -= rate * compute_gradient(X, t, w)
    return w
    ### TEMPLATE
    # # TODO: update w
    # raise NotImplementedError
    ### END SOLUTION


# %%
def run_descent_demo(step_count):
    X, w = add_bias(measurements - measurements.mean(axis=0)), np.zeros(3)
    for _ in range(step_count):
        ### SOLUTION
        w = take_gradient_step(X, species, w, 1.0)
        ### TEMPLATE
        # raise NotImplementedError  # TODO: take one step
        ### END SOLUTION
    return X, w


# %%
inputs, weights = run_descent_demo(100)
print(f"The loss is {compute_loss(inputs, species, weights):.2f}.")


# %%
def compute_hessian(X, w):
    """The Hessian of the loss.

    >>> compute_hessian(np.array([[1.0, 0.0], [1.0, 2.0]]), np.zeros(2)).tolist()
    [[0.25, 0.25], [0.25, 0.5]]
    """
    ### SOLUTION
    y = predict(X, w)
    return X.T * (y * (1 - y)) @ X / len(y)
    ### TEMPLATE
    # # TODO: weight each example
    # raise NotImplementedError
    ### END SOLUTION


# %%
def take_newton_step(X, t, w):
    """The weights after one step of Newton's method.

    >>> X, t = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0.0, 1.0])
    >>> take_newton_step(X, t, np.zeros(2)).round(3)
    array([-2.,  2.])
    """
    ### SOLUTION
    w -= np.linalg.solve(compute_hessian(X, w), compute_gradient(X, t, w))
    return w
    ### TEMPLATE
    # # TODO: solve a linear system
    # raise NotImplementedError
    ### END SOLUTION


# %%
def compute_accuracy(X, t, w):
    """The fraction of correct predictions.

    >>> X, t = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0.0, 1.0])
    >>> float(compute_accuracy(X, t, np.array([-1.0, 1.0])))
    1.0
    """
    ### SOLUTION
    return np.mean((predict(X, w) > 0.5) == t)
    ### TEMPLATE
    # # TODO: threshold at one half
    # raise NotImplementedError
    ### END SOLUTION


# %%
print(f"The accuracy is {compute_accuracy(inputs, species, weights):.0%}.")
