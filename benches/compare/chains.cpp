// The chains task as contestants usually solve it: follow the rule, and find each next number in a
// segment tree that holds the largest digit sum of every range of the sorted numbers.
#include <algorithm>
#include <iostream>
#include <vector>

constexpr int USED = -1;
constexpr std::size_t NONE = 0;

class MaxTree {
  public:
    explicit MaxTree(const std::vector<long long>& numbers) {
        while (first_leaf <= numbers.size()) first_leaf *= 2;
        nodes.assign(2 * first_leaf, USED);
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            nodes[first_leaf + index] = digit_sum(numbers[index]);
        }
        for (std::size_t node = first_leaf - 1; node > 0; --node) update(node);
    }

    // The first leaf below `node` whose sum is above `floor`.
    std::size_t descend(std::size_t node, int floor) const {
        while (node < first_leaf) node = 2 * node + (nodes[2 * node] <= floor);
        return node;
    }

    // The first leaf to the right of `leaf` whose sum is above `floor`.
    std::size_t next(std::size_t leaf, int floor) const {
        for (std::size_t node = leaf; node > 1; node /= 2) {
            if (node % 2 == 0 && nodes[node + 1] > floor) return descend(node + 1, floor);
        }
        return NONE;
    }

    // Marks a leaf as used, and returns its sum.
    int take(std::size_t leaf) {
        const int sum = nodes[leaf];
        nodes[leaf] = USED;
        for (std::size_t node = leaf / 2; node > 0; node /= 2) update(node);
        return sum;
    }

    std::size_t first_leaf = 1;

  private:
    static short digit_sum(long long number) { return number == 0 ? 0 : number % 10 + digit_sum(number / 10); }
    void update(std::size_t node) { nodes[node] = std::max(nodes[2 * node], nodes[2 * node + 1]); }

    std::vector<short> nodes;
};

int main() {
    std::ios::sync_with_stdio(false);
    std::size_t count = 0;
    std::cin >> count;
    std::vector<long long> numbers(count);
    for (long long& number : numbers) std::cin >> number;
    std::sort(numbers.begin(), numbers.end());

    MaxTree tree(numbers);
    std::size_t leaf = NONE;
    for (std::size_t left = count; left > 0; --left) {
        if (leaf == NONE) leaf = tree.descend(1, USED);
        std::cout << numbers[leaf - tree.first_leaf] << (left > 1 ? ' ' : '\n');
        leaf = tree.next(leaf, tree.take(leaf));
    }
}
